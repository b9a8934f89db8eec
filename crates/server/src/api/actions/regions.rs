//! `DescribeRegions`.

use serde_json::json;

use crate::api::call::Call;
use crate::rpc::ApiResult;

/// The public regions of Alibaba Cloud, with their names in Chinese, English and Japanese. A stack
/// may also be in a region that is not listed.
const REGIONS: &[(&str, [&str; 3])] = &[
    (
        "cn-qingdao",
        ["华北1（青岛）", "China (Qingdao)", "中国（青島）"],
    ),
    (
        "cn-beijing",
        ["华北2（北京）", "China (Beijing)", "中国（北京）"],
    ),
    (
        "cn-zhangjiakou",
        ["华北3（张家口）", "China (Zhangjiakou)", "中国（張家口）"],
    ),
    (
        "cn-huhehaote",
        ["华北5（呼和浩特）", "China (Hohhot)", "中国（フフホト）"],
    ),
    (
        "cn-wulanchabu",
        [
            "华北6（乌兰察布）",
            "China (Ulanqab)",
            "中国（ウランチャブ）",
        ],
    ),
    (
        "cn-hangzhou",
        ["华东1（杭州）", "China (Hangzhou)", "中国（杭州）"],
    ),
    (
        "cn-shanghai",
        ["华东2（上海）", "China (Shanghai)", "中国（上海）"],
    ),
    (
        "cn-shenzhen",
        ["华南1（深圳）", "China (Shenzhen)", "中国（深セン）"],
    ),
    (
        "cn-heyuan",
        ["华南2（河源）", "China (Heyuan)", "中国（河源）"],
    ),
    (
        "cn-guangzhou",
        ["华南3（广州）", "China (Guangzhou)", "中国（広州）"],
    ),
    (
        "cn-chengdu",
        ["西南1（成都）", "China (Chengdu)", "中国（成都）"],
    ),
    (
        "cn-hongkong",
        ["中国香港", "China (Hong Kong)", "中国（香港）"],
    ),
    (
        "ap-northeast-1",
        ["日本（东京）", "Japan (Tokyo)", "日本（東京）"],
    ),
    (
        "ap-northeast-2",
        ["韩国（首尔）", "South Korea (Seoul)", "韓国（ソウル）"],
    ),
    ("ap-southeast-1", ["新加坡", "Singapore", "シンガポール"]),
    (
        "ap-southeast-3",
        [
            "马来西亚（吉隆坡）",
            "Malaysia (Kuala Lumpur)",
            "マレーシア（クアラルンプール）",
        ],
    ),
    (
        "ap-southeast-5",
        [
            "印度尼西亚（雅加达）",
            "Indonesia (Jakarta)",
            "インドネシア（ジャカルタ）",
        ],
    ),
    (
        "ap-southeast-6",
        [
            "菲律宾（马尼拉）",
            "Philippines (Manila)",
            "フィリピン（マニラ）",
        ],
    ),
    (
        "ap-southeast-7",
        ["泰国（曼谷）", "Thailand (Bangkok)", "タイ（バンコク）"],
    ),
    (
        "us-east-1",
        ["美国（弗吉尼亚）", "US (Virginia)", "米国（バージニア）"],
    ),
    (
        "us-west-1",
        [
            "美国（硅谷）",
            "US (Silicon Valley)",
            "米国（シリコンバレー）",
        ],
    ),
    (
        "eu-west-1",
        ["英国（伦敦）", "UK (London)", "イギリス（ロンドン）"],
    ),
    (
        "eu-central-1",
        [
            "德国（法兰克福）",
            "Germany (Frankfurt)",
            "ドイツ（フランクフルト）",
        ],
    ),
    (
        "me-east-1",
        ["阿联酋（迪拜）", "UAE (Dubai)", "UAE（ドバイ）"],
    ),
];

pub(super) async fn describe_regions(call: Call) -> ApiResult {
    let language = call
        .parameters
        .choice("AcceptLanguage", &[("zh-CN", 0), ("en-US", 1), ("ja", 2)])?;
    let public = REGIONS
        .iter()
        .map(|&(id, names)| (id, names[language.unwrap_or(0)]));
    let configured = call
        .account
        .service()
        .settings()
        .zones
        .keys()
        .map(|region| region.as_str());
    let others = configured.filter(|&id| REGIONS.iter().all(|&(known, _)| known != id));
    let all = public.chain(others.map(|id| (id, id)));
    let region =
        |(id, name)| json!({"RegionId": id, "LocalName": name, "RegionEndpoint": call.host});
    Ok(json!({"Regions": all.map(region).collect::<Vec<_>>()}))
}
