//! The samples follow the format strings of the provider and its SDKs, with invented values.

use super::*;

const ID: &str = "5E3C7A10-0000-4000-8000-00000000002A";

fn explained(sdk_error: &str) -> Explanation {
    let text = format!(
        "\x1b[31m[ERROR]\x1b[0m provider/alicloud/resource_a.go:12:\n\
         \x1b[31m[ERROR]\x1b[0m provider/alicloud/service_a.go:34: Resource a-1 MakeThing Failed!!! \
         [SDK alibaba-cloud-sdk-go ERROR]:\n{}\n",
        sdk_error.replace("{ID}", ID)
    );
    explain(&redact_requests(&strip_escapes(text))).expect("an error of the provider")
}

fn tea_error(code: &str, message: &str, data: &str) -> Explanation {
    explained(&format!(
        "SDKError:\n   StatusCode: 403\n   Code: {code}\n   \
         Message: code: 403, {message} request id: {ID}\n   Data: {data}\n"
    ))
}

#[test]
fn every_sdk_format_gives_the_code_the_message_and_the_request_id() {
    for sdk_error in [
        "SDKError:\n   StatusCode: 400\n   Code: OTSBad.X\n   Message: code: 400, It is \"odd\",\nsorry. request id: {ID}\n   Data: {}\n",
        "SDKError:\n   Code: OTSBad.X\n   Message: code: 400, It is \"odd\", sorry. request id: {ID}\n   Data: {}\n",
        "SDKError:\n   StatusCode: 200\n   Code: OTSBad.X\n   Message: It is \"odd\", sorry.\n   Data: {\"RequestId\":\"{ID}\"}\n",
        "SDK.ServerError\nErrorCode: OTSBad.X\nRecommend: \nRequestId: {ID}\nMessage: It is \"odd\", sorry.\nRespHeaders: map[A:[b]]",
        "SDK.ServerError\nErrorCode: OTSBad.X\nRecommend: see\nRequestId: {ID}\nMessage: It is \"odd\", sorry.",
        r#"oss: service returned error: StatusCode=400, ErrorCode=OTSBad.X, ErrorMessage="It is "odd", sorry.", RequestId={ID}, Ec=0003-1"#,
        "operation error Put: Error returned by Service. \nHttp Status Code: 400. \nError Code: OTSBad.X. \nRequest Id: {ID}. \nMessage: It is \"odd\", sorry..\nEC: 1.\n",
        r#"Aliyun API Error: RequestId: {ID} Status Code: 400 Code: OTSBad.X Message: It is "odd", sorry."#,
        r#"statusCode: 400, requestId: {ID}, errCode: OTSBad.X, errMsg: It is "odd", sorry."#,
        r#"ali_mns response status error,code: OTSBad.X, message: It is "odd", sorry., resource: q request id: {ID}, host id: h"#,
        r#"OTSBad.X It is "odd", sorry. {ID}"#,
        r#"RequestId: {ID}, Code: OTSBad.X, Message: It is "odd", sorry."#,
        r#"MakeThing failed, response: map[Code:OTSBad.X Data:<nil> Message:It is "odd", sorry. RequestId:{ID} Success:false]"#,
        r#"{ "httpCode": 400, "errorCode": "OTSBad.X", "errorMessage": "It is \"odd\", sorry.", "requestID": "{ID}" }"#,
        r#"{ "HttpStatus": 400, "RequestId": "{ID}", "ErrorCode": "OTSBad.X", "ErrorMessage": "It is \"odd\", sorry." }"#,
        r#"failed: {"RequestId":"{ID}","HostId":"h","Code":"OTSBad.X","Message":"It is \"odd\", sorry."}"#,
        r#"&errors.ServerError{httpStatus:400, requestId:"{ID}", errorCode:"OTSBad.X", message:"It is \"odd\", sorry."}"#,
        r#"oss.ServiceError{Code:"OTSBad.X", Message:"It is \"odd\", sorry.", RequestID:"{ID}", StatusCode:400}"#,
    ] {
        assert_eq!(
            explained(sdk_error).summary,
            format!(r#"OTSBad.X: It is "odd", sorry (request id {ID}, action MakeThing)."#),
            "{sdk_error}"
        );
    }
}

#[test]
fn common_codes_have_a_hint() {
    for (code, words) in [
        ("Forbidden.RAM", "Attach a policy"),
        ("Forbidden", "Attach a policy"),
        ("AccessDenied", "Attach a policy"),
        ("OperationDenied.NoStock", "no stock"),
        ("Zone.NotOnSale", "no stock"),
        ("InvalidAccountStatus.NotEnoughBalance", "Add funds"),
        ("PAY.INSUFFICIENT_BALANCE", "Add funds"),
        ("InvalidAccessKeyId.NotFound", "does not exist"),
        ("Forbidden.AccessKeyDisabled", "is disabled"),
        ("SignatureDoesNotMatch", "secret"),
        ("InvalidSecurityToken.Expired", "has expired"),
        ("InvalidSecurityToken.Malformed", "same credential"),
        ("InvalidTimeStamp.Expired", "clock"),
        ("QuotaExceeded.Vpc", "Quota Center"),
        ("Throttling.User", "too many requests"),
    ] {
        let hint = tea_error(code, "No.", "{}").hint.unwrap_or_default();
        assert!(hint.contains(words), "{code}: {hint}");
    }
    for code in ["InvalidCidrBlock.Malformed", "Forbidden.VpcNotFound"] {
        assert_eq!(tea_error(code, "No.", "{}").hint, None);
    }
}

#[test]
fn the_hint_names_the_permission_that_was_denied() {
    let data = r#"{"AccessDeniedDetail":{"AuthAction":"vpc:CreateVpc"}}"#;
    let hint = tea_error("Forbidden.RAM", "No.", data).hint.unwrap();
    assert!(hint.contains("allows vpc:CreateVpc."), "{hint}");
}

#[test]
fn a_long_message_is_cut_before_the_request_id() {
    let summary = tea_error("Long", &"长".repeat(5000), "{}").summary;
    assert!(summary.chars().count() < 1100 && summary.contains(ID));
}

#[test]
fn an_error_without_a_cloud_code_loses_only_its_go_locations() {
    let found =
        explained(r#"Post "https://vpc.test/?AccessKeyId=a&Password=b+c": dial tcp: timeout"#);
    assert_eq!(
        found.summary,
        r#"Resource a-1 MakeThing Failed: Post "https://vpc.test/?******": dial tcp: timeout."#
    );
    assert!(found.hint.unwrap().contains("HTTPS_PROXY"));
    assert_eq!(
        explained("<nil cause>").summary,
        "Resource a-1 MakeThing Failed."
    );
}

#[test]
fn the_errors_of_other_providers_are_left_alone() {
    for text in [
        "creating S3 Bucket: StatusCode: 403, RequestID: 0123456789, api error AccessDenied: no",
        r#"unexpected 403: {"code":"Forbidden","message":"no","requestId":"0123456789"}"#,
        "Invalid index\nThe given key does not identify an element.",
    ] {
        assert_eq!(explain(text), None, "{text}");
    }
}

#[test]
fn copies_of_a_request_are_hidden() {
    for text in [
        "server string to sign is:POST&%2F&Action%3DA%26Password%3DCANARY%2540 request id: 1",
        r#"{"Message":"sign is:GET\u0026%2F\u0026SecurityToken%3DCAIS%252BCANARY"}"#,
        r#"Get "https://a.test/?Password=CANARY&Signature=x": EOF"#,
        "PUT\nx-oss-security-token:CAIS+a/CANARY==\n/bucket",
        "Action=A&SecurityToken=CAIS%2BCANARY&Version=1",
        r#"body {\"SecurityToken\":\"CAIS+CANARY\"}"#,
    ] {
        let shown = redact_requests(text);
        assert!(
            !shown.contains("CANARY") && shown.contains("******"),
            "{shown}"
        );
    }
    let harmless = "InvalidSecurityToken.Expired: see https://a.test/help?q=SecurityToken";
    assert_eq!(redact_requests(harmless), harmless);
}
