"""The transformations and nodes of OpenVINO's CPU plug-in, by why no case can reach them."""

PASSES = {
    "": """
        AbsSinking AlignEltwiseInputRanks AlignElementTypes AlignMatMulInputRanks
        ApplySymbolEquivalence BrgemmToBrgemmCPU BroadcastElementwiseFusion BroadcastMatMulFusion
        BroadcastToMoveBroadcast BroadcastTransition Canonicalization CausalMaskPreprocess
        ChainedMaximumOptimization CommonDecompositions CommonEliminations CommonFusions
        ConcatFusion ConcatReduceFusion ConcatToBroadcast ConstantFolding
        ConvertAvgPool14ToAvgPool1 ConvertBitwiseToLogical ConvertBroadcast3
        ConvertBatchToSpace_convert_batch_to_space_by_elements
        ConvertSpaceToBatch_convert_space_to_batch_by_elements
        ConvertConstantsToScalars ConvertGather1ToGather7 ConvertInterpolate11ToInterpolate4
        ConvertMatMulToFC ConvertMaxPool14ToMaxPool8 ConvertMaxPool8ToMaxPool1 ConvertOneHot16To1
        ConvertPad12ToPad1 ConvertPowerToPowerStatic ConvertPrecision
        ConvertScatterElementsUpdate12ToScatterElementsUpdate3 ConvertShapeOf3
        ConvertSoftMax8ToSoftMax1 ConvertSqueeze15ToSqueeze0 ConvertTileToSeqTiles
        ConvertTiledMoeBlockToGatherMatmuls ConvertToInteraction ConvertToLeakyRelu
        ConvertToPowerStatic ConvertToSwishCPU ConvertXorToLogicalXor DeReshapeFullyConnected
        DeReshapeMatMul DecomposeRMSNorm EarlyDecompositions EliminateConvert
        EliminateGatherUnsqueeze EliminateIdentityConvert EliminateScatterUpdate
        ExtractReshapesFromMHA FullyConnectedBiasFusion FuseFilteringBoxesBySize FuseMOEExperts
        GRUCellDecomposition GRUCellFusion AUGRUCellFusion GatherNopElimination
        GroupedGatherElimination GroupedSliceToVSplitOptimization GroupedStridedSliceOptimizer
        LSTMCellDecomposition LSTMCellFusion LabelResolvingThroughSelect LinOpSequenceFusion
        MergeKVCaches MergeLinearProjections MergeUnrolledRoPE MergeUnrolledSDPA
        MoveEltwiseUpThroughDataMov MulAddToFMA MultiplyFusions NGramHashFunctionFusion NgramFusion
        NopBroadcast NopElimination PermuteSliceAndInterpolation
        PrepareShapeOpsForEliminationAroundBE PropagatePrecision PullThroughReduce RMSFusion
        RNNCellDecomposition ReduceToSnippetsReduce RemoveConcatZeroDimInput RemoveConverts
        ReshapeOptimizations ReshapePRelu ReshapeSequenceFusion ReverseInputChannelsFusion
        RoPEFusionChatGLM RoPEFusionChatGLMHF RoPEFusionCosSinPreprocess RoPEFusionFlux
        RoPEFusionGPTJ RoPEFusionGPTNEOX RoPEFusionGPTOSS RoPEFusionIOSlicing RoPEFusionLtxVideo
        RoPEFusionPreprocess RoPEFusionQwen RoPEFusionSliceAssign RoPEShareCosSin
        SDPAFuseTransposeReshape SequenceFusion ConvertSequenceToTensorIterator
        OptimizeSequenceTransposes SharedOpOptimization SimplifyGatherShapeOf
        SimplifySecondInputOfReshape SliceSequenceToSingleSlice StridedSliceReshapeConcatFusion
        SwapConvertTranspose TSShapeOfForward TokenizeMHASnippets TokenizeMLPSeqSnippets
        TokenizeSnippets TransformConvertToConvertTruncation TransposeConvert TransposeFuse
        TransposeMatMul TransposeSinking TransposeToReshape UselessSliceEraser
        VectorizedMOE2GEMMTransposeWeights WrapInterpolateIntoTransposes
        KeepDecompressionsInFP32Matcher EnableDecompressionConvertConstantFolding
    """,
    "quantization": """
        BinarizeWeights CompressedGatherTransformation ConvToBinaryConv ConvertFqRnnToQuantizedRnn
        ConvertFullyConnectedToFullyConnectedCompressed ConvertFullyConnectedToFullyConnectedQuantized
        ConvertGatherMatmulToGatherMatmulCompressed ConvertInteractionInt8 ConvertQuantizeDequantize
        ConvertWeightCompressedConv1x1ToMatmul FakeConvertDecomposition FakeQuantizeDecomposition
        FakeQuantizeEliminateSequential FakeQuantizeFusions FuseFQtoInteraction KeepConstPrecision
        MarkDequantization MergeDQ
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
        ConvertEmbeddingBagOffsets15ToEmbeddingBagOffsetsSum3 ConvertGroupedMatMulToGatherMatmul
        ConvertEmbeddingBagPacked15ToEmbeddingBagPackedSum3 ConvertInterpolate1ToInterpolate4
        InsertConvertAfterExtension
    """,
    "random numbers have no right answer": "DisableRandomUniformConstantFolding",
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
        Broadcast Concatenation Const Convert Convolution CumSum Deconvolution DepthToSpace Eltwise
        FullyConnected Gather GatherElements GatherND GridSample Identity Input Interpolate LogSoftmax MVN
        MatMul Math NonZero NormalizeL2 OneHot Output Pad Pooling RMS Range Reduce Reference Reorder
        Reshape RoPE ScaledDotProductAttention ScatterElementsUpdate ScatterNDUpdate ScatterUpdate
        ShapeOf ShuffleChannels Softmax SpaceToDepth Split StridedSlice Subgraph Tile TopK Transpose
        RNNCell RNNSeq Interaction Ngram CausalMaskPreprocess GatherMatmul Eye Unique Lrn
        ReverseSequence DFT RDFT
    """,
    "quantization": "BinaryConvolution FakeQuantize",
    "no case has a loop or a branch": "If TensorIterator",
    "needs a model that keeps state between runs": "MemoryInput MemoryOutput PagedAttention LoRA",
    "random numbers have no right answer": "Multinomial RandomUniform",
}

# Kinds of kernel. Which of them a processor has depends on its instruction set.
PRIMITIVES = {
    "": "brgconv brgconv_1x1 brgemm gemm_mlas jit jit_1x1 jit_dw jit_gemm ref reorder",
}
