//! Where each store puts a recipe. tests/hosts tries the signatures on a real S3 server.

use maple_backend::connector::{RecipeStore, S3, S3Options};
use maple_core::http::{Response, Url};
use maple_core::recipe::Recipe;

use crate::{Memory, now};

const ID: &str = "00000000000000000000000000000000";

#[test]
fn files_go_under_the_branch_or_else_the_url() {
    for (branch, url, folder) in [
        (Some("feat/x\n"), Some("http://localhost:3000"), "/main/.maple/feat-x"),
        (None, Some("http://localhost:3000/a"), "/app/.maple/localhost-3000"),
        (None, Some(".."), "/app/.maple/default"),
        (None, None, "/app/.maple/default"),
    ] {
        let disk = Memory::default();
        disk.branch.set(branch);
        now(disk.store(url).put(&Recipe::default(), 1)).unwrap();
        assert_eq!(disk.paths()[1], format!("{folder}/mock/{ID}.json"));
    }
}

#[test]
fn a_link_outlives_a_checkout_and_its_file_does_not_outlive_it() {
    let disk = Memory::default();
    disk.branch.set(Some("one"));
    now(disk.store(None).put(&Recipe::default(), 10)).unwrap();
    disk.branch.set(Some("two"));
    assert_eq!(now(disk.store(None).get(ID)), Ok(Some(Recipe::default())));
    disk.time.set(10);
    let id = now(disk.store(None).put(&Recipe::default(), 20)).unwrap();
    assert_eq!(
        disk.paths(),
        ["/main/.maple/.gitignore".to_owned(), format!("/main/.maple/two/mock/{id}.json")]
    );
}

fn bucket(network: &Memory, account_id: Option<&str>, endpoint: Option<&str>) -> S3<Memory> {
    let (account_id, endpoint) = (account_id.map(String::from), endpoint.map(String::from));
    let access = S3Options {
        bucket: "b".into(),
        prefix: Some("/pr 7/".into()),
        account_id,
        endpoint,
        ..S3Options::default()
    };
    S3::new(network.clone(), access).unwrap()
}

#[test]
fn an_endpoint_gives_the_address_and_the_region() {
    for (account, endpoint, origin, region) in [
        (Some("abc"), None, "https://abc.r2.cloudflarestorage.com", "auto"),
        (
            None,
            Some("https://abc.r2.cloudflarestorage.com/b"),
            "https://abc.r2.cloudflarestorage.com",
            "auto",
        ),
        (
            None,
            Some("https://s3.eu-west-2.amazonaws.com/"),
            "https://s3.eu-west-2.amazonaws.com",
            "eu-west-2",
        ),
        (None, Some("https://s3.amazonaws.com"), "https://s3.amazonaws.com", "us-east-1"),
        (None, Some("http://127.0.0.1:9000"), "http://127.0.0.1:9000", "us-east-1"),
    ] {
        let network = Memory::default();
        network.answer.borrow_mut().status = 404;
        assert_eq!(now(bucket(&network, account, endpoint).get(ID)), Ok(None));
        let sent = network.sent.borrow();
        let url = Url::new(&sent[0].url);
        assert_eq!((url.origin, url.path), (origin, format!("/b/pr%207/mock/{ID}.json").as_str()));
        assert_eq!(url.param("X-Amz-Credential").unwrap(), format!("/19700101/{region}/s3/aws4_request"));
    }
}

#[test]
fn a_refusal_names_its_code_and_no_secret() {
    let network = Memory::default();
    let body =
        b"<Error><Code>SignatureDoesNotMatch</Code><AWSAccessKeyId>AKIA1</AWSAccessKeyId></Error>".to_vec();
    network.answer.replace(Response { status: 403, body, ..Response::default() });
    let message = now(bucket(&network, Some("abc"), None).get(ID)).unwrap_err().message;
    assert!(message.contains("403 SignatureDoesNotMatch") && !message.contains("AKIA1"), "{message}");
}
