from .program import become

become("edgewise")
