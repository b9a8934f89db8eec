ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Parameters:
  stage:
    Type: String
    Label: {en: Stage, ja: 環境}
    Default: dev
    AllowedValues: [dev, prod]
    AssociationPropertyMetadata:
      ValueLabelMapping:
        prod: {en: Production, ja: 本番}
  disk:
    Type: String
    Default: hdd
    AllowedValues: [hdd, ssd]
    AssociationPropertyMetadata:
      AllowedValues:
        - Condition: Live
          Value: [ssd]
  owner:
    Type: String
    Default: null
    AssociationPropertyMetadata:
      Required: {Condition: Live}
  debug:
    Type: String
    Default: quiet
    AssociationPropertyMetadata:
      ReadOnly: {Condition: Live}
  domain:
    Type: String
    AssociationPropertyMetadata:
      DynamicValue: ${stage}.${ALIYUN::Region}.example.com
  bucket:
    Type: String
    AssociationProperty: AutoCompleteInput
    AssociationPropertyMetadata:
      Prefix: ${stage}-
      Length: 6
      CharacterClasses:
        - {Class: lowercase, Min: 2}
        - {Class: number, Min: 4, Start: false, End: false}
  zone:
    Type: String
    AssociationProperty: ALIYUN::ECS::Instance::ZoneId
    AssociationPropertyMetadata: {AutoSelectFirst: true}
  spare_zone:
    Type: String
    AssociationProperty: ZoneId
    AssociationPropertyMetadata: {ExclusiveTo: [zone]}
  machine:
    Type: String
    AssociationProperty: ALIYUN::ECS::Instance::InstanceType
    AssociationPropertyMetadata: {ZoneId: '${zone}'}
  ports:
    Type: CommaDelimitedList
    Default: '80'
    AllowedValues: ['80', '443']
  script:
    Type: String
    Default: ''
    AssociationProperty: FileContent
  password:
    Type: String
    NoEcho: true
  greeting:
    Type: String
    Default: hello
Metadata:
  ALIYUN::ROS::Interface:
    Definitions:
      Live: {Fn::Equals: ['${stage}', prod]}
    Hidden: [internal]
    ParameterGroups:
      - Label: {default: Placement}
        Parameters: [zone, spare_zone, machine]
Workspace:
  main.tf: |
    variable "stage" {}
    variable "disk" {}
    variable "owner" {}
    variable "debug" {}
    variable "domain" {}
    variable "bucket" {}
    variable "zone" {}
    variable "spare_zone" {}
    variable "machine" {}
    variable "ports" { type = list(string) }
    variable "script" {}
    variable "password" {}
    variable "greeting" {}
    variable "internal" { default = "x" }
    variable "volumes" {
      type    = list(object({ name = string, size = number, encrypted = optional(bool, true) }))
      default = [{ name = "root", size = 40 }]
    }
    variable "labels" {
      type    = map(string)
      default = {}
    }
    variable "extra" {
      type    = any
      default = { a = "b" }
    }
