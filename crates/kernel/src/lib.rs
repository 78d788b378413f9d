//! String kernels.
