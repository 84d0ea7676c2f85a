use maple_core::recipe::path::{closeness, pattern, route, route_matches};

#[test]
fn identifiers_collapse() {
    let ids = "7 1da148b4-cef5-41e4-ac24-3c970e4a436a 01ARZ3NDEKTSV4RRFFQ69G5FAV 507f1f77bcf86cd799439011 cus_QXg1o8vcGmoR32 \
        cjld2cjxh0000qzrmn831i7rn tz4a98xxat96iws9zmbrgj3a V1StGXR8_Z5jdHi6B-myT PROJ-12 ord_100245 a%40b.example eyJa.b.c";
    for id in ids.split(' ') {
        assert_eq!(pattern(&format!("/a/{id}/"), &[]), "/a/:id", "{id}");
    }
    assert_eq!(pattern("/Products(1)/Orders('a')", &[]), "/Products(:id)/Orders(:id)");
    assert_eq!(pattern("/a/12.json/b/3:cancel", &[]), "/a/:id.json/b/:id:cancel");
}

#[test]
fn an_api_s_own_words_stay() {
    let words = "v1 v1beta1 oauth2 oauth_v2 top_10 last_30days i18n s3 report-2026 2024-01-01 getUserAccountSettings my-first-post \
        internationalization ListEC2Instances listIPv4Addresses 100% %zz";
    for word in words.split(' ') {
        assert_eq!(pattern(&format!("/{word}"), &[]), format!("/{word}"));
    }
}

#[test]
fn a_host_s_closest_template_wins() {
    let templates = ["/posts/{slug}", "/posts/drafts", "/[team]/settings"].map(String::from);
    assert_eq!(
        ["/posts/hello", "/posts/drafts", "/blue/settings"].map(|path| pattern(path, &templates)),
        ["/posts/:id", "/posts/drafts", "/:id/settings"]
    );
}

#[test]
fn a_literal_is_closer_than_a_wildcard() {
    assert!(closeness("/a/7", "/a/7") > closeness("/a/:id", "/a/7"));
    assert!(closeness("/a/:id", "/a/slug").is_some() && closeness("/é", "/%C3%A9").is_some());
    assert_eq!([closeness("/a/:id", "/a"), closeness("/a/7", "/a/8")], [None, None]);
}

#[test]
fn a_hash_router_s_path_is_part_of_the_route() {
    let at = |rest| route(&format!("https://a.example{rest}"), &[]);
    assert_eq!(
        ["/app#/teams/7?tab=1", "/#!/teams", "/a#section", "/#/"].map(at),
        ["/app#/teams/:id", "/#/teams", "/a", "/"]
    );
    assert!(route_matches("/#/teams/:id", "https://a.example/?x=1#/teams/blue"));
    assert!(!route_matches("/", "https://a.example/#/teams"));
}
