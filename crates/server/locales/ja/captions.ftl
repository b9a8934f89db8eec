## LocaleKey: AddressType

address-internet = インターネット向け
address-intranet = 内部向け

## LocaleKey: ChargeType, InstanceChargeType, InternetChargeType, NatGatewayChargeType, PayType, PaymentType

billing-postpaid = 従量課金
billing-postpay = { billing-postpaid }
billing-payasyougo = { billing-postpaid }
billing-payondemand = { billing-postpaid }
billing-prepaid = サブスクリプション
billing-prepay = { billing-prepaid }
billing-subscription = { billing-prepaid }
billing-serverless = サーバーレス
billing-paybytraffic = データ転送量課金
billing-paybybandwidth = 帯域幅課金
billing-paybydominanttraffic = 主方向のトラフィック課金
billing-payby95 = 95 パーセンタイル帯域幅課金
billing-paybyspec = スペック課金
billing-paybylcu = 使用量課金
billing-paybyclcu = { billing-paybylcu }

## LocaleKey: ParameterBoolean

boolean-true = はい
boolean-false = いいえ

## LocaleKey: DiskCategory, SystemDiskCategory, DataDiskCategory

disk-cloud = ベーシックディスク
disk-cloud_efficiency = Ultra ディスク
disk-cloud_ssd = 標準 SSD
disk-cloud_essd = エンタープライズ SSD（ESSD）
disk-cloud_essd_entry = ESSD Entry ディスク
disk-cloud_auto = ESSD AutoPL ディスク
disk-cloud_regional_disk_auto = リージョナル ESSD
disk-ephemeral_ssd = ローカル SSD
disk-elastic_ephemeral_disk_standard = 標準エラスティックエフェメラルディスク
disk-elastic_ephemeral_disk_premium = プレミアムエラスティックエフェメラルディスク

## LocaleKey: DBInstanceCategory

edition-basic = Basic エディション
edition-highavailability = 高可用性エディション
edition-cluster = クラスターエディション
edition-alwayson = SQL Server クラスターエディション
edition-finance = Enterprise エディション
edition-serverless_basic = サーバーレス Basic エディション
edition-serverless_standard = サーバーレス高可用性エディション
edition-serverless_ha = { edition-serverless_standard }

## LocaleKey: NatGatewaySpec, NatGatewayType, NatType

nat-small = 小規模
nat-middle = 中規模
nat-large = 大規模
nat-xlarge-1 = 超大規模
nat-normal = 標準 NAT ゲートウェイ
nat-enhanced = 拡張 NAT ゲートウェイ

## LocaleKey: NetworkType

network-vpc = 仮想プライベートクラウド
network-classic = クラシックネットワーク
network-internet = { address-internet }
network-intranet = { address-intranet }

## LocaleKey: PayPeriodUnit, PeriodUnit, PricingCycle

period-hour = 時間
period-day = 日
period-week = 週
period-month = 月
period-year = 年

## LocaleKey: RegionId

region-cn-qingdao = 中国（青島）
region-cn-beijing = 中国（北京）
region-cn-zhangjiakou = 中国（張家口）
region-cn-huhehaote = 中国（フフホト）
region-cn-wulanchabu = 中国（ウランチャブ）
region-cn-hangzhou = 中国（杭州）
region-cn-shanghai = 中国（上海）
region-cn-nanjing = 中国（南京）
region-cn-fuzhou = 中国（福州）
region-cn-wuhan-lr = 中国（武漢）
region-cn-shenzhen = 中国（深セン）
region-cn-heyuan = 中国（河源）
region-cn-guangzhou = 中国（広州）
region-cn-chengdu = 中国（成都）
region-cn-hongkong = 中国（香港）
region-ap-northeast-1 = 日本（東京）
region-ap-northeast-2 = 韓国（ソウル）
region-ap-southeast-1 = シンガポール
region-ap-southeast-2 = オーストラリア（シドニー）
region-ap-southeast-3 = マレーシア（クアラルンプール）
region-ap-southeast-5 = インドネシア（ジャカルタ）
region-ap-southeast-6 = フィリピン（マニラ）
region-ap-southeast-7 = タイ（バンコク）
region-ap-south-1 = インド（ムンバイ）
region-eu-central-1 = ドイツ（フランクフルト）
region-eu-west-1 = イギリス（ロンドン）
region-me-central-1 = サウジアラビア（リヤド）
region-me-east-1 = UAE（ドバイ）
region-na-south-1 = メキシコ
region-us-east-1 = 米国（バージニア）
region-us-west-1 = 米国（シリコンバレー）

## LocaleKey: SpotStrategy

spot-nospot = 通常のインスタンス
spot-spotwithpricelimit = 上限価格ありのスポットインスタンス
spot-spotaspricego = 市場価格のスポットインスタンス

## LocaleKey: DBInstanceStorageType

storage-local_ssd = ローカル SSD
storage-cloud_ssd = { disk-cloud_ssd }
storage-cloud_auto = { disk-cloud_auto }
storage-general_essd = 汎用 ESSD
storage-cloud_essd0 = ESSD（パフォーマンスレベル 0）
storage-cloud_essd = ESSD（パフォーマンスレベル 1）
storage-cloud_essd1 = { storage-cloud_essd }
storage-cloud_essd2 = ESSD（パフォーマンスレベル 2）
storage-cloud_essd3 = ESSD（パフォーマンスレベル 3）

## The labels of live choices

instance-size = { $vcpus } vCPU、メモリ { $memory } GiB
