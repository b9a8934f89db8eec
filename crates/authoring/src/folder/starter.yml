ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Description: Makes up a name. Replace the resource with your own.

# Every root variable is a parameter. List one here to give it a label or limits.
Parameters:
  stage:
    Type: String
    Label: {en: Stage, zh-cn: 环境}
    Description: Where the stack runs
    Default: dev
    AllowedValues: [dev, prod]

Workspace:
  main.tf: |
    resource "random_pet" "name" {
      prefix = var.stage
      length = var.words
    }
  outputs.tf: |
    output "name" {
      description = "The name that was made up"
      value       = random_pet.name.id
    }
  variables.tf: |
    variable "stage" {
      type = string
    }

    variable "words" {
      type        = number
      default     = 2
      description = "How many words the name has"
    }
