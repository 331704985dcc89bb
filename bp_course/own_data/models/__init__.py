"""The models, which only fit and predict: from inputs, from the past of a series, and for classes."""
