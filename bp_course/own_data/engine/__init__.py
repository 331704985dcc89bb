"""What the three jobs share: the samples, their splits, the choice of a model, its test and its band."""
