# The module and the probe both read this, and the probe refuses a request of another version.
set(_cudaredist_version 0.2.0)
