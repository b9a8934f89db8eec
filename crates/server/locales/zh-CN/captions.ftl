## LocaleKey: AddressType

address-internet = 公网
address-intranet = 私网

## LocaleKey: ChargeType, InstanceChargeType, InternetChargeType, NatGatewayChargeType, PayType, PaymentType

billing-postpaid = 按量付费
billing-postpay = { billing-postpaid }
billing-payasyougo = { billing-postpaid }
billing-payondemand = { billing-postpaid }
billing-prepaid = 包年包月
billing-prepay = { billing-prepaid }
billing-subscription = { billing-prepaid }
billing-serverless = Serverless
billing-paybytraffic = 按使用流量计费
billing-paybybandwidth = 按固定带宽计费
billing-paybydominanttraffic = 按主流量计费
billing-payby95 = 按 95 峰值带宽计费
billing-paybyspec = 按规格计费
billing-paybylcu = 按使用量计费
billing-paybyclcu = { billing-paybylcu }

## LocaleKey: ParameterBoolean

boolean-true = 是
boolean-false = 否

## LocaleKey: DiskCategory, SystemDiskCategory, DataDiskCategory

disk-cloud = 普通云盘
disk-cloud_efficiency = 高效云盘
disk-cloud_ssd = SSD 云盘
disk-cloud_essd = ESSD 云盘
disk-cloud_essd_entry = ESSD Entry 云盘
disk-cloud_auto = ESSD AutoPL 云盘
disk-cloud_regional_disk_auto = ESSD 同城冗余云盘
disk-ephemeral_ssd = 本地 SSD 盘
disk-elastic_ephemeral_disk_standard = 弹性临时盘（标准版）
disk-elastic_ephemeral_disk_premium = 弹性临时盘（高级版）

## LocaleKey: DBInstanceCategory

edition-basic = 基础系列
edition-highavailability = 高可用系列
edition-cluster = 集群系列
edition-alwayson = SQL Server 集群系列
edition-finance = 三节点企业系列
edition-serverless_basic = Serverless 基础系列
edition-serverless_standard = Serverless 高可用系列
edition-serverless_ha = { edition-serverless_standard }

## LocaleKey: NatGatewaySpec, NatGatewayType, NatType

nat-small = 小型
nat-middle = 中型
nat-large = 大型
nat-xlarge-1 = 超大型
nat-normal = 普通型 NAT 网关
nat-enhanced = 增强型 NAT 网关

## LocaleKey: NetworkType

network-vpc = 专有网络
network-classic = 经典网络
network-internet = { address-internet }
network-intranet = { address-intranet }

## LocaleKey: PayPeriodUnit, PeriodUnit, PricingCycle

period-hour = 小时
period-day = 天
period-week = 周
period-month = 月
period-year = 年

## LocaleKey: RegionId

region-cn-qingdao = 华北1（青岛）
region-cn-beijing = 华北2（北京）
region-cn-zhangjiakou = 华北3（张家口）
region-cn-huhehaote = 华北5（呼和浩特）
region-cn-wulanchabu = 华北6（乌兰察布）
region-cn-hangzhou = 华东1（杭州）
region-cn-shanghai = 华东2（上海）
region-cn-nanjing = 华东5（南京）
region-cn-fuzhou = 华东6（福州）
region-cn-wuhan-lr = 华中1（武汉）
region-cn-shenzhen = 华南1（深圳）
region-cn-heyuan = 华南2（河源）
region-cn-guangzhou = 华南3（广州）
region-cn-chengdu = 西南1（成都）
region-cn-hongkong = 中国香港
region-ap-northeast-1 = 日本（东京）
region-ap-northeast-2 = 韩国（首尔）
region-ap-southeast-1 = 新加坡
region-ap-southeast-2 = 澳大利亚（悉尼）
region-ap-southeast-3 = 马来西亚（吉隆坡）
region-ap-southeast-5 = 印度尼西亚（雅加达）
region-ap-southeast-6 = 菲律宾（马尼拉）
region-ap-southeast-7 = 泰国（曼谷）
region-ap-south-1 = 印度（孟买）
region-eu-central-1 = 德国（法兰克福）
region-eu-west-1 = 英国（伦敦）
region-me-central-1 = 沙特（利雅得）
region-me-east-1 = 阿联酋（迪拜）
region-na-south-1 = 墨西哥
region-us-east-1 = 美国（弗吉尼亚）
region-us-west-1 = 美国（硅谷）

## LocaleKey: SpotStrategy

spot-nospot = 普通按量付费实例
spot-spotwithpricelimit = 设置价格上限的抢占式实例
spot-spotaspricego = 跟随市场价格的抢占式实例

## LocaleKey: DBInstanceStorageType

storage-local_ssd = 本地 SSD 盘
storage-cloud_ssd = { disk-cloud_ssd }
storage-cloud_auto = { disk-cloud_auto }
storage-general_essd = 通用云盘
storage-cloud_essd0 = ESSD PL0 云盘
storage-cloud_essd = ESSD PL1 云盘
storage-cloud_essd1 = { storage-cloud_essd }
storage-cloud_essd2 = ESSD PL2 云盘
storage-cloud_essd3 = ESSD PL3 云盘

## The labels of live choices

instance-size = { $vcpus } 核 vCPU，{ $memory } GiB 内存
