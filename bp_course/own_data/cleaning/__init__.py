"""From a grid or a DataFrame to typed columns. Each decision is made once and stored, and new rows reuse it."""
