### The built-in captions of options. An id is the prefix that `captions.rs` has for the LocaleKey,
### and then the value in lower case, with a hyphen for each dot.

## LocaleKey: AddressType

address-internet = Internet-facing
address-intranet = Internal

## LocaleKey: ChargeType, InstanceChargeType, InternetChargeType, NatGatewayChargeType, PayType, PaymentType

billing-postpaid = Pay-as-you-go
billing-postpay = { billing-postpaid }
billing-payasyougo = { billing-postpaid }
billing-payondemand = { billing-postpaid }
billing-prepaid = Subscription
billing-prepay = { billing-prepaid }
billing-subscription = { billing-prepaid }
billing-serverless = Serverless
billing-paybytraffic = Pay by data transfer
billing-paybybandwidth = Pay by bandwidth
billing-paybydominanttraffic = Pay by dominant traffic
billing-payby95 = Pay by 95th percentile bandwidth
billing-paybyspec = Pay by specification
billing-paybylcu = Pay by capacity units used
billing-paybyclcu = { billing-paybylcu }

## LocaleKey: ParameterBoolean

boolean-true = Yes
boolean-false = No

## LocaleKey: DiskCategory, SystemDiskCategory, DataDiskCategory

disk-cloud = Basic disk
disk-cloud_efficiency = Ultra disk
disk-cloud_ssd = Standard SSD
disk-cloud_essd = Enterprise SSD (ESSD)
disk-cloud_essd_entry = ESSD Entry disk
disk-cloud_auto = ESSD AutoPL disk
disk-cloud_regional_disk_auto = Regional ESSD
disk-ephemeral_ssd = Local SSD
disk-elastic_ephemeral_disk_standard = Standard elastic ephemeral disk
disk-elastic_ephemeral_disk_premium = Premium elastic ephemeral disk

## LocaleKey: DBInstanceCategory

edition-basic = Basic Edition
edition-highavailability = High-availability Edition
edition-cluster = Cluster Edition
edition-alwayson = SQL Server Cluster Edition
edition-finance = Enterprise Edition
edition-serverless_basic = Serverless Basic Edition
edition-serverless_standard = Serverless High-availability Edition
edition-serverless_ha = { edition-serverless_standard }

## LocaleKey: NatGatewaySpec, NatGatewayType, NatType

nat-small = Small
nat-middle = Medium
nat-large = Large
nat-xlarge-1 = Extra large
nat-normal = Standard NAT gateway
nat-enhanced = Enhanced NAT gateway

## LocaleKey: NetworkType

network-vpc = Virtual private cloud
network-classic = Classic network
network-internet = { address-internet }
network-intranet = { address-intranet }

## LocaleKey: PayPeriodUnit, PeriodUnit, PricingCycle

period-hour = Hour
period-day = Day
period-week = Week
period-month = Month
period-year = Year

## LocaleKey: RegionId

region-cn-qingdao = China (Qingdao)
region-cn-beijing = China (Beijing)
region-cn-zhangjiakou = China (Zhangjiakou)
region-cn-huhehaote = China (Hohhot)
region-cn-wulanchabu = China (Ulanqab)
region-cn-hangzhou = China (Hangzhou)
region-cn-shanghai = China (Shanghai)
region-cn-nanjing = China (Nanjing)
region-cn-fuzhou = China (Fuzhou)
region-cn-wuhan-lr = China (Wuhan)
region-cn-shenzhen = China (Shenzhen)
region-cn-heyuan = China (Heyuan)
region-cn-guangzhou = China (Guangzhou)
region-cn-chengdu = China (Chengdu)
region-cn-hongkong = China (Hong Kong)
region-ap-northeast-1 = Japan (Tokyo)
region-ap-northeast-2 = South Korea (Seoul)
region-ap-southeast-1 = Singapore
region-ap-southeast-2 = Australia (Sydney)
region-ap-southeast-3 = Malaysia (Kuala Lumpur)
region-ap-southeast-5 = Indonesia (Jakarta)
region-ap-southeast-6 = Philippines (Manila)
region-ap-southeast-7 = Thailand (Bangkok)
region-ap-south-1 = India (Mumbai)
region-eu-central-1 = Germany (Frankfurt)
region-eu-west-1 = UK (London)
region-me-central-1 = Saudi Arabia (Riyadh)
region-me-east-1 = UAE (Dubai)
region-na-south-1 = Mexico
region-us-east-1 = US (Virginia)
region-us-west-1 = US (Silicon Valley)

## LocaleKey: SpotStrategy

spot-nospot = Regular instance
spot-spotwithpricelimit = Spot instance with a price limit
spot-spotaspricego = Spot instance at the market price

## LocaleKey: DBInstanceStorageType

storage-local_ssd = Local SSD
storage-cloud_ssd = { disk-cloud_ssd }
storage-cloud_auto = { disk-cloud_auto }
storage-general_essd = General ESSD
storage-cloud_essd0 = ESSD, performance level 0
storage-cloud_essd = ESSD, performance level 1
storage-cloud_essd1 = { storage-cloud_essd }
storage-cloud_essd2 = ESSD, performance level 2
storage-cloud_essd3 = ESSD, performance level 3

## The labels of live choices

instance-size = { $vcpus } vCPU, { $memory } GiB
