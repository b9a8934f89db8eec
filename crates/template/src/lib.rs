//! Checks and compiles Alibaba Cloud ROS Terraform-type templates.
