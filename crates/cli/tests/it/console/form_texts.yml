ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Description: {en: A shop, zh-CN: 商店, ja: ショップ}
Parameters:
  billing:
    Type: String
    Label: {en: Billing, zh-tw: 計費, zh_CN: 计费, ja-JP: 課金}
    AllowedValues: [Postpaid, PrePaid, Barter]
    AssociationPropertyMetadata:
      LocaleKey: InstanceChargeType
      ValueLabelMapping: {PrePaid: {en: Yearly, zh-cn: 按年}}
  disks:
    Type: CommaDelimitedList
    AssociationPropertyMetadata:
      LocaleKey: DiskCategory
      AllowedValues: [cloud_efficiency, {Value: cloud_ssd, Label: {en: Fast, ja: 高速}}]
  unknown:
    Type: String
    AllowedValues: [cloud_auto]
    AssociationProperty: ALIYUN::ECS::Disk::SystemDiskCategory
    AssociationPropertyMetadata: {LocaleKey: Other}
  region: {Type: String, Default: cn-beijing, AssociationProperty: ALIYUN::ECS::RegionId}
  host:
    Type: String
    MaxLength: 1
    ConstraintDescription: &like_rostfs line 1 of the overrides is not name=value
  name:
    Type: String
    MaxLength: 1
    ConstraintDescription: {en: Use <name>., zh-cn: '<b>一个</b>字<script>x</script>'}
  blank: {Type: String, MaxLength: 1, ConstraintDescription: ''}
  folders: {Type: CommaDelimitedList, MinLength: 1}
  login:
    Type: Json
    AssociationPropertyMetadata:
      Parameters: {user: {Type: String, MaxLength: 1, ConstraintDescription: *like_rostfs}}
  internal: {Type: String, Default: x}
Rules:
  Never:
    Assertions:
      - Assert: !Equals [!Ref internal, y]
        AssertDescription: *like_rostfs
Metadata:
  ALIYUN::ROS::Interface:
    Hidden: [internal]
    ParameterGroups:
      - Label: {default: {en: Money, zh-cn: 费用, ja: 料金}}
        Parameters: [billing]
Workspace:
  main.tf: |
    variable "billing" {}
    variable "disks" {}
    variable "unknown" {}
    variable "region" {}
    variable "host" {}
    variable "name" {}
    variable "blank" {}
    variable "folders" {}
    variable "login" {}
    variable "internal" {}
