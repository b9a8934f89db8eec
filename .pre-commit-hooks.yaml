# pre-commit's `rust` language cannot install from a Cargo workspace, so rostf comes from PATH.
- id: rostf-check
  name: rostf check
  description: Checks ROS Terraform-type templates.
  language: system
  entry: rostf check --only-templates
  files: (?i)\.(ya?ml|json|template)$
  require_serial: true
