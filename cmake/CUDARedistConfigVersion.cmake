# The version in a request is CUDA's, not this package's, so the module judges it.
set(PACKAGE_VERSION_COMPATIBLE TRUE)
set(PACKAGE_VERSION_EXACT TRUE)
