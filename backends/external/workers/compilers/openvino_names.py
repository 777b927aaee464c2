"""The transformations and nodes of OpenVINO's CPU plug-in, by why no case can reach them."""

PASSES = {
    "": """
        AUGRUCellFusion AbsSinking AlignElementTypes AlignMatMulInputRanks ApplySymbolEquivalence
        BrgemmToBrgemmCPU BroadcastElementwiseFusion BroadcastMatMulFusion BroadcastToMoveBroadcast
        BroadcastTransition Canonicalization CausalMaskPreprocess ChainedMaximumOptimization
        CommonDecompositions CommonEliminations CommonFusions ConcatFusion ConcatReduceFusion
        ConcatToBroadcast ConstantFolding ConvertAvgPool14ToAvgPool1
        ConvertBatchToSpace_convert_batch_to_space_by_elements ConvertBitwiseToLogical
        ConvertBroadcast3 ConvertConstantsToScalars ConvertGather1ToGather7
        ConvertInterpolate11ToInterpolate4 ConvertMatMulToFC ConvertMaxPool14ToMaxPool8
        ConvertMaxPool8ToMaxPool1 ConvertOneHot16To1 ConvertPad12ToPad1 ConvertPowerToPowerStatic
        ConvertScatterElementsUpdate12ToScatterElementsUpdate3 ConvertSequenceToTensorIterator
        ConvertShapeOf3 ConvertSoftMax8ToSoftMax1
        ConvertSpaceToBatch_convert_space_to_batch_by_elements ConvertSqueeze15ToSqueeze0
        ConvertTileToSeqTiles ConvertTiledMoeBlockToGatherMatmuls ConvertToInteraction
        ConvertToLeakyRelu ConvertToPowerStatic ConvertToSwishCPU ConvertXorToLogicalXor
        DeReshapeFullyConnected DeReshapeMatMul DecomposeRMSNorm EarlyDecompositions
        EliminateBrgemmCopyB EliminateConvert EliminateGatherUnsqueeze EliminateIdentityConvert
        EliminateScatterUpdate EnableDecompressionConvertConstantFolding
        ExplicitTransposeMatMulInputs ExtractReshapesFromMHA FullyConnectedBiasFusion
        FuseBrgemmCPUPostops FuseFilteringBoxesBySize FuseMOEExperts FuseTransposeBrgemm
        GNDecomposition GRUCellDecomposition GRUCellFusion GatherNopElimination
        GroupedGatherElimination GroupedSliceToVSplitOptimization GroupedStridedSliceOptimizer
        KeepDecompressionsInFP32Matcher LSTMCellDecomposition LSTMCellFusion
        LabelResolvingThroughSelect LinOpSequenceFusion MatMulToBrgemm MergeKVCaches
        MergeLinearProjections MergeUnrolledRoPE MergeUnrolledSDPA MoveEltwiseUpThroughDataMov
        MulAddToFMA MultiplyFusions NGramHashFunctionFusion NgramFusion NopBroadcast NopElimination
        OptimizeSequenceTransposes PermuteSliceAndInterpolation
        PrepareShapeOpsForEliminationAroundBE PropagatePrecision PullThroughReduce RMSFusion
        RNNCellDecomposition ReduceToSnippetsReduce RemoveConcatZeroDimInput RemoveConverts
        RepackMatMulWeights ReshapeOptimizations ReshapePRelu ReshapeSequenceFusion
        ReverseInputChannelsFusion RoPEFusionChatGLM RoPEFusionChatGLMHF RoPEFusionCosSinPreprocess
        RoPEFusionFlux RoPEFusionGPTJ RoPEFusionGPTNEOX RoPEFusionGPTOSS RoPEFusionIOSlicing
        RoPEFusionLtxVideo RoPEFusionPreprocess RoPEFusionQwen RoPEFusionSliceAssign RoPEShareCosSin
        SDPAFuseTransposeReshape SequenceFusion SharedOpOptimization SimplifyGatherShapeOf
        SimplifySecondInputOfReshape SliceSequenceToSingleSlice SoftmaxDecomposition
        SoftmaxReshapeElimination StridedSliceReshapeConcatFusion SwapConvertTranspose
        TSShapeOfForward TokenizeMHASnippets TokenizeMLPSeqSnippets TokenizeSnippets
        TransformConvertToConvertTruncation TransposeConvert TransposeDecomposition TransposeFuse
        TransposeMatMul TransposeSinking TransposeToReshape UselessSliceEraser
        VectorizedMOE2GEMMTransposeWeights WrapInterpolateIntoTransposes
    """,
    "quantization": """
        BinarizeWeights CompressedGatherTransformation ConvToBinaryConv ConvertFqRnnToQuantizedRnn
        ConvertFullyConnectedToFullyConnectedCompressed
        ConvertFullyConnectedToFullyConnectedQuantized ConvertGatherMatmulToGatherMatmulCompressed
        ConvertInteractionInt8 ConvertQuantizeDequantize ConvertWeightCompressedConv1x1ToMatmul
        FakeConvertDecomposition FakeQuantizeDecomposition FakeQuantizeEliminateSequential
        FakeQuantizeFusions FuseFQtoInteraction KeepConstPrecision MarkDequantization MergeDQ
    """,
    "no case has a loop or a branch": """
        EliminateDuplicateTIInputs EliminateLoopInputsOutputs FoldSubgraphEmptyInputs FuseGDNLoop
        FuseGroupedQueryIntoGDN FuseL2NormIntoGDN PushConstantToSubgraph RemoveConcatSliceAfterLoop
        RemoveMultiSubGraphOpDanglingParamsResults UnrollIf
    """,
    "needs a model that keeps state between runs": """
        ConvertPagedAttnInputs LoraSubgraphFusion MoveReadValueInputsToSubgraph
        SparseAttentionKVCacheFusion StatefulSDPAFusion
    """,
    "needs an operator for object detection, which PyTorch itself lacks": """
        ConvertDeformableConv8To1 ConvertDetectionOutput1ToDetectionOutput8
        ConvertMulticlassNms8ToMulticlassNms9 ConvertNMS1ToNMS9 ConvertNMS3ToNMS9 ConvertNMS4ToNMS9
        ConvertNMS5ToNMS9 ConvertNmsGatherPathToUnsigned ConvertPriorBox8To0 ConvertROIAlign3To9
    """,
    "needs an operator that no standard ONNX operator becomes": """
        ConvertEmbeddingBagOffsets15ToEmbeddingBagOffsetsSum3
        ConvertEmbeddingBagPacked15ToEmbeddingBagPackedSum3 ConvertGroupedMatMulToGatherMatmul
        ConvertInterpolate1ToInterpolate4 InsertConvertAfterExtension
    """,
    "random numbers have no right answer": "DisableRandomUniformConstantFolding",
    "it never says that it has changed a model": "AlignEltwiseInputRanks ConvertPrecision",
}

# These run other passes, only take notes, or claim a change in every model.
UNINFORMATIVE = """
    AnalyzeBroadcastableInputs CausalMaskPreprocessFusion CommonOptimizations ConvertOpSet2ToOpSet1
    EnumerateNodes FuseMOE GatedDeltaNetFusion InitNodeInfo MOCTransformations
    MarkDividesInShapeSubgraphs MarkShapeOfSubgraphs OptimizeSymbolsUsedAsValues
    PackMultiHeadAttention ResolveNameCollisions RoPEFusion SDPASubgraphFusion
    SimplifyShapeOfSubGraph SnippetsMarkSkipped SnippetsTokenization StridedSliceOptimization
    StridesOptimization SymbolicOptimizations SymbolicPropagation Validate
"""

# The operators that CommonFusions makes of several others.
FUSIONS = {
    "": """
        Clamp DepthToSpace Gelu GroupConvolution HSigmoid HSwish Interpolate MVN Mish NormalizeL2
        PRelu ScaledDotProductAttention ScatterUpdate ShuffleChannels SoftPlus Softmax Swish
    """,
}

NODES = {
    "": """
        Broadcast CausalMaskPreprocess Concatenation Const Convert Convolution CumSum DFT
        Deconvolution DepthToSpace Eltwise Eye FullyConnected Gather GatherElements GatherMatmul
        GatherND GridSample Identity Input Interaction Interpolate LogSoftmax Lrn MVN MatMul Math
        Ngram NonZero NormalizeL2 OneHot Output Pad Pooling RDFT RMS RNNCell RNNSeq Range Reduce
        Reference Reorder Reshape ReverseSequence RoPE ScaledDotProductAttention
        ScatterElementsUpdate ScatterNDUpdate ScatterUpdate ShapeOf ShuffleChannels Softmax
        SpaceToDepth Split StridedSlice Subgraph Tile TopK Transpose Unique
    """,
    "quantization": "BinaryConvolution FakeQuantize",
    "no case has a loop or a branch": "If TensorIterator",
    "needs a model that keeps state between runs": "MemoryInput MemoryOutput PagedAttention LoRA",
    "random numbers have no right answer": "Multinomial RandomUniform",
}

# Kinds of kernel. Which of them a processor has depends on its instruction set.
PRIMITIVES = {
    "": "brgconv brgconv_1x1 brgconv_dw brgemm gemm_mlas jit jit_1x1 jit_dw jit_gemm ref reorder",
}
