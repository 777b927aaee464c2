"""What PyTorch documents that its tracers, torch.compile and torch.export, do not do."""

TRACING_LIMITS = (
    # A branch on, or a specialization to, a size that is known only from data.
    r"Could not guard on data-dependent expression",
    r"Could not extract specialized integer from data-dependent expression",
    # A declared range of sizes that the program does not hold to.
    r"Constraints violated",
    # A program that changes the shape or strides of an input: in export, and in Dynamo.
    r"(?s)received a metadata mutation.*currently banned",
    r"Getting an inplace view on a graph input is not supported",
)
