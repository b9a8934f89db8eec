//! YAML, JSON and HCL with source positions, for rostf.
