"""Frame tables, blocks, their convolution, and what derives from them."""
