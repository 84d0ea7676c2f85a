//! Page envelopes, in bodies and in headers.

use maple_core::http::Headers;
use maple_core::recipe::BodyState::{self, *};
use maple_core::reshape::{Options, reshape_head};

use crate::*;

/// Each is the first two of three items, then what `empty`, `one` and a `many` of four make of it.
/// `@` stands for the list.
const CONVENTIONS: &[[&str; 4]] = &[
    // Django REST
    [
        "{'count':3,'next':'/a?page=2','previous':null,'results':@}",
        "{'count':0,'next':null,'previous':null,'results':@}",
        "{'count':1,'next':null,'previous':null,'results':@}",
        "{'count':4,'next':null,'previous':null,'results':@}",
    ],
    // Laravel
    [
        "{'current_page':1,'data':@,'from':1,'to':2,'total':3,'last_page':2,'per_page':2,'next_page_url':'/2','first_page_url':'/1','last_page_url':'/2'}",
        "{'current_page':1,'data':@,'from':null,'to':null,'total':0,'last_page':1,'per_page':2,'next_page_url':null,'first_page_url':'/1','last_page_url':'/1'}",
        "{'current_page':1,'data':@,'from':1,'to':1,'total':1,'last_page':1,'per_page':2,'next_page_url':null,'first_page_url':'/1','last_page_url':'/1'}",
        "{'current_page':1,'data':@,'from':1,'to':4,'total':4,'last_page':1,'per_page':4,'next_page_url':null,'first_page_url':'/1','last_page_url':'/1'}",
    ],
    // Spring
    [
        "{'content':@,'pageable':{'pageSize':2,'offset':0},'sort':{'empty':true},'totalElements':3,'totalPages':2,'numberOfElements':2,'size':2,'number':0,'first':true,'last':false,'empty':false}",
        "{'content':@,'pageable':{'pageSize':2,'offset':0},'sort':{'empty':true},'totalElements':0,'totalPages':0,'numberOfElements':0,'size':2,'number':0,'first':true,'last':true,'empty':true}",
        "{'content':@,'pageable':{'pageSize':2,'offset':0},'sort':{'empty':true},'totalElements':1,'totalPages':1,'numberOfElements':1,'size':2,'number':0,'first':true,'last':true,'empty':false}",
        "{'content':@,'pageable':{'pageSize':4,'offset':0},'sort':{'empty':true},'totalElements':4,'totalPages':1,'numberOfElements':4,'size':4,'number':0,'first':true,'last':true,'empty':false}",
    ],
    // HAL
    [
        "{'_embedded':{'x':@},'_links':{'self':{'href':'/'},'next':{'href':'/2'}},'page':{'size':2,'totalElements':3,'totalPages':2}}",
        "{'_embedded':{'x':@},'_links':{'self':{'href':'/'}},'page':{'size':2,'totalElements':0,'totalPages':0}}",
        "{'_embedded':{'x':@},'_links':{'self':{'href':'/'}},'page':{'size':2,'totalElements':1,'totalPages':1}}",
        "{'_embedded':{'x':@},'_links':{'self':{'href':'/'}},'page':{'size':4,'totalElements':4,'totalPages':1}}",
    ],
    // Algolia
    [
        "{'hits':@,'nbHits':3,'page':0,'nbPages':2,'hitsPerPage':2}",
        "{'hits':@,'nbHits':0,'page':0,'nbPages':0,'hitsPerPage':2}",
        "{'hits':@,'nbHits':1,'page':0,'nbPages':1,'hitsPerPage':2}",
        "{'hits':@,'nbHits':4,'page':0,'nbPages':1,'hitsPerPage':4}",
    ],
    // Strapi
    [
        "{'data':@,'meta':{'pagination':{'pageSize':2,'pageCount':2,'total':3}}}",
        "{'data':@,'meta':{'pagination':{'pageSize':2,'pageCount':0,'total':0}}}",
        "{'data':@,'meta':{'pagination':{'pageSize':2,'pageCount':1,'total':1}}}",
        "{'data':@,'meta':{'pagination':{'pageSize':4,'pageCount':1,'total':4}}}",
    ],
    // Jira
    [
        "{'startAt':0,'maxResults':2,'total':3,'isLast':false,'issues':@}",
        "{'startAt':0,'maxResults':2,'total':0,'isLast':true,'issues':@}",
        "{'startAt':0,'maxResults':2,'total':1,'isLast':true,'issues':@}",
        "{'startAt':0,'maxResults':4,'total':4,'isLast':true,'issues':@}",
    ],
];

#[test]
fn a_short_collection_becomes_one_closed_page() {
    for [real, empty, one, many] in CONVENTIONS {
        let real = real.replace('@', "[$1,$2]");
        for (state, expected, list) in [(Empty, empty, "[]"), (One, one, "[$1]"), (Many, many, "'#4'")] {
            check(state, &four(""), &[(&real, &expected.replace('@', list))]);
        }
    }
}

#[test]
fn each_convention_closes_in_its_own_way() {
    check(
        Empty,
        &Options::default(),
        &[
            // Rails, JSON:API, OData, Stripe
            (
                "{'posts':[$1],'meta':{'total_count':9,'total_pages':9,'next_page':2}}",
                "{'posts':[],'meta':{'total_count':0,'total_pages':0,'next_page':null}}",
            ),
            (
                "{'data':[$1],'links':{'first':'/1','next':'/2','last':'/9'},'meta':{'record-count':'137'}}",
                "{'data':[],'links':{'first':'/1','next':null,'last':'/1'},'meta':{'record-count':'0'}}",
            ),
            ("{'@odata.count':9,'value':[$1],'@odata.nextLink':'/2'}", "{'@odata.count':0,'value':[]}"),
            ("{'object':'list','data':[$1],'has_more':true}", "{'object':'list','data':[],'has_more':false}"),
            // Relay, Hasura
            (
                "{'edges':[{'cursor':'a','node':$1}],'nodes':[$1],'totalCount':9,'pageInfo':{'hasNextPage':true,'hasPreviousPage':true,'startCursor':'a','endCursor':'a'}}",
                "{'edges':[],'nodes':[],'totalCount':0,'pageInfo':{'hasNextPage':false,'hasPreviousPage':false,'startCursor':null,'endCursor':null}}",
            ),
            (
                "{'users':[$1],'users_aggregate':{'aggregate':{'count':9}},'bills_aggregate':{'aggregate':{'count':7}}}",
                "{'users':[],'users_aggregate':{'aggregate':{'count':0}},'bills_aggregate':{'aggregate':{'count':7}}}",
            ),
            // Infinite queries
            ("{'items':[$1],'nextCursor':'a'}", "{'items':[],'nextCursor':null}"),
            ("{'items':[$1],'nextCursor':2}", "{'items':[],'nextCursor':null}"),
            ("{'items':[$1],'nextCursor':{'id':2,'at':'2024-01-01'}}", "{'items':[],'nextCursor':null}"),
            // Google, Slack, Elasticsearch
            ("{'files':[$1],'totalSize':9,'nextPageToken':'a'}", "{'files':[],'totalSize':0}"),
            (
                "{'ok':true,'members':[$1],'response_metadata':{'next_cursor':'a'}}",
                "{'ok':true,'members':[],'response_metadata':{'next_cursor':''}}",
            ),
            (
                "{'_shards':{'total':5,'failed':0},'hits':{'total':{'value':9,'relation':'eq'},'hits':[$1]}}",
                "{'_shards':{'total':5,'failed':0},'hits':{'total':{'value':0,'relation':'eq'},'hits':[]}}",
            ),
            // mongoose-paginate, Hydra, DataTables, DynamoDB
            (
                "{'docs':[$1],'totalDocs':9,'totalPages':9,'hasNextPage':true,'nextPage':2}",
                "{'docs':[],'totalDocs':0,'totalPages':1,'hasNextPage':false,'nextPage':null}",
            ),
            (
                "{'@id':'/a','hydra:member':[$1],'hydra:totalItems':9,'hydra:view':{'hydra:first':'/1','hydra:last':'/9','hydra:next':'/2'}}",
                "{'@id':'/a','hydra:member':[],'hydra:totalItems':0,'hydra:view':{'hydra:first':'/1','hydra:last':'/1'}}",
            ),
            (
                "{'draw':3,'recordsTotal':9,'recordsFiltered':8,'data':[$1]}",
                "{'draw':3,'recordsTotal':0,'recordsFiltered':0,'data':[]}",
            ),
            ("{'Items':[$1],'Count':1,'LastEvaluatedKey':{'id':{'S':'a'}}}", "{'Items':[],'Count':0}"),
            // Laravel's resources and its pager
            (
                "{'data':[$1],'meta':{'total':2,'links':[{'url':null,'label':'Previous','active':false},{'url':'/1','label':'1','active':true},{'url':'/2','label':'2','active':false},{'url':'/2','label':'Next','active':false}]}}",
                "{'data':[],'meta':{'total':0,'links':[{'url':null,'label':'Previous','active':false},{'url':'/1','label':'1','active':true},{'url':null,'label':'Next','active':false}]}}",
            ),
        ],
    );
}

#[test]
fn conventions_that_no_rule_was_written_for() {
    check(
        Empty,
        &Options::default(),
        &[
            // Notion, Airtable, Salesforce, Kubernetes, Reddit
            (
                "{'results':[$1],'next_cursor':'a','has_more':true,'page':{}}",
                "{'results':[],'next_cursor':null,'has_more':false,'page':{}}",
            ),
            ("{'records':[$1],'offset':'itr1/rec1'}", "{'records':[]}"),
            (
                "{'totalSize':9,'done':false,'nextRecordsUrl':'/2','records':[$1]}",
                "{'totalSize':0,'done':true,'records':[]}",
            ),
            (
                "{'metadata':{'continue':'a','remainingItemCount':8},'items':[$1]}",
                "{'metadata':{},'items':[]}",
            ),
            (
                "{'data':{'after':'t3_a','before':null,'children':[$1]}}",
                "{'data':{'after':null,'before':null,'children':[]}}",
            ),
            // HubSpot, Facebook, Asana, X, Cloudflare, Bitbucket
            ("{'results':[$1],'paging':{'next':{'after':'2'}}}", "{'results':[],'paging':{}}"),
            (
                "{'data':[$1],'paging':{'cursors':{'before':'a','after':'b'},'next':'/2'}}",
                "{'data':[],'paging':{'cursors':{'before':'a','after':null}}}",
            ),
            ("{'data':[$1],'next_page':{'offset':'a','uri':'/2'}}", "{'data':[],'next_page':null}"),
            (
                "{'data':[$1],'meta':{'result_count':1,'next_token':'a'}}",
                "{'data':[],'meta':{'result_count':0}}",
            ),
            (
                "{'result':[$1],'errors':[],'result_info':{'count':1,'total_count':9,'per_page':1}}",
                "{'result':[],'errors':[],'result_info':{'count':0,'total_count':0,'per_page':1}}",
            ),
            (
                "{'size':9,'pagelen':1,'page':1,'next':'/2','values':[$1]}",
                "{'size':0,'pagelen':1,'page':1,'next':null,'values':[]}",
            ),
            // SCIM, Solr, json-server 1, TMDB, PocketBase, Convex, FHIR
            (
                "{'schemas':['a'],'totalResults':9,'startIndex':1,'Resources':[$1]}",
                "{'schemas':['a'],'totalResults':0,'startIndex':1,'Resources':[]}",
            ),
            (
                "{'response':{'numFound':9,'start':0,'docs':[$1]}}",
                "{'response':{'numFound':0,'start':0,'docs':[]}}",
            ),
            (
                "{'first':1,'prev':null,'next':2,'last':9,'pages':9,'items':9,'data':[$1]}",
                "{'first':1,'prev':null,'next':null,'last':1,'pages':1,'items':0,'data':[]}",
            ),
            (
                "{'page':3,'results':[$1],'total_pages':9,'total_results':9}",
                "{'page':1,'results':[],'total_pages':0,'total_results':0}",
            ),
            (
                "{'info':{'count':9,'pages':9,'next':'/2'},'results':[$1]}",
                "{'info':{'count':0,'pages':0,'next':null},'results':[]}",
            ),
            (
                "{'page':[$1],'isDone':false,'continueCursor':'a'}",
                "{'page':[],'isDone':true,'continueCursor':''}",
            ),
            (
                "{'id':'b','total':9,'link':[{'relation':'next','url':'/2'}],'entry':[$1]}",
                "{'id':'b','total':0,'link':[],'entry':[]}",
            ),
            // Home-made
            (
                "{'products':[$1],'total':9,'minPrice':5,'totalAmount':45}",
                "{'products':[],'total':0,'minPrice':5,'totalAmount':45}",
            ),
            (
                "{'items':[$1],'owner':{'id':1,'repos':{'nodes':[$1],'totalCount':9}}}",
                "{'items':[],'owner':{'id':1,'repos':{'nodes':[],'totalCount':0}}}",
            ),
            (
                "{'code':0,'data':{'list':[$1],'total':9,'pageNum':1}}",
                "{'code':0,'data':{'list':[],'total':0,'pageNum':1}}",
            ),
            (
                "{'comments':[$1],'totalComments':9,'hasMoreComments':true,'totalViews':9}",
                "{'comments':[],'totalComments':0,'hasMoreComments':false,'totalViews':9}",
            ),
            ("{'data':[$1],'totalUsers':9}", "{'data':[],'totalUsers':0}"),
            ("{'articles':[$1],'articlesCount':9}", "{'articles':[],'articlesCount':0}"),
            ("{'id':1,'members':[$1],'member_count':1}", "{'id':1,'members':[],'member_count':0}"),
        ],
    );
}

#[test]
fn a_number_that_is_not_a_count_stays() {
    check(
        Empty,
        &Options::default(),
        &[
            (
                "{'id':'in_1','total':1000,'currency':'usd','items':[$1]}",
                "{'id':'in_1','total':1000,'currency':'usd','items':[]}",
            ),
            ("{'id':1,'total':1000,'items':[$1]}", "{'id':1,'total':1000,'items':[]}"),
            ("{'items':[{'price':10,'qty':2},{'price':5,'qty':1}],'total':25}", "{'items':[],'total':25}"),
            ("{'items':[$1],'total':19.5,'count':'many'}", "{'items':[],'total':19.5,'count':'many'}"),
            (
                "{'invoice_number':'A1','total':1200,'lines':[$1]}",
                "{'invoice_number':'A1','total':1200,'lines':[]}",
            ),
            ("{'items':[$1,$2],'count':1}", "{'items':[],'count':1}"),
            (
                "{'id':1,'pages':320,'size':9,'done':false,'next':{'id':2},'authors':[$1]}",
                "{'id':1,'pages':320,'size':9,'done':false,'next':{'id':2},'authors':[]}",
            ),
            (
                "{'items':[$1],'total':1,'next_payment_at':5,'from':1700000000,'to':1700000009}",
                "{'items':[],'total':0,'next_payment_at':5,'from':1700000000,'to':1700000009}",
            ),
            (
                "{'id':1,'total':900,'lines':{'data':[$1],'has_more':true}}",
                "{'id':1,'total':900,'lines':{'data':[],'has_more':false}}",
            ),
        ],
    );
}

#[test]
fn many_pads_only_the_first_page_of_a_longer_collection() {
    let first = "{'data':[$1,$2],'count':2,'total':137,'from':1,'to':2,'per_page':2,'next':'/2'}";
    check(
        Many,
        &four("/a?page=1"),
        &[
            (first, "{'data':'#4','count':4,'total':137,'from':1,'to':4,'per_page':2,'next':'/2'}"),
            ("{'data':[$1,$2],'has_more':true}", "{'data':'#4','has_more':true}"),
            (
                "{'Items':[$1,$2],'Count':2,'LastEvaluatedKey':$2}",
                "{'Items':'#4','Count':4,'LastEvaluatedKey':$2}",
            ),
        ],
    );
    assert_eq!(run(first, Many, &four("")).0["data"][3], parse("$2"));
    assert_eq!(run("[$1,$2]", Many, &four("/a?limit=2")).0[3], parse("$2"));
    for url in [
        "/a?page=2",
        "/a?offset=2",
        "/a?_start=2&_end=4",
        "?cursor=abc",
        "/a?page%5Bafter%5D=x",
        "/a?range=%5B2,3%5D",
        "/a?$skip=2",
        "?cursor.id=7",
    ] {
        check(
            Many,
            &four(url),
            &[
                ("{'data':[$3],'total':137}", "="),
                ("{'data':[$3],'next':null}", "="),
                ("{'data':[$3],'count':1,'total':3}", "{'data':[],'count':0,'total':4}"),
            ],
        );
        check(One, &four(url), &[("{'data':[$3],'total':137}", "{'data':[],'total':1}"), ("[$3]", "[]")]);
    }
    for url in [
        "/a?offset=0",
        "?cursor=0",
        "?cursor=",
        "/a?after=2024-01-01",
        "/a?from=1700000000",
        "/a?page=0",
        "/a?after=1700000000",
        "/a?next=/home",
    ] {
        check(Many, &four(url), &[("[$1]", "'#4'")]);
    }
    check(
        Many,
        &four("/a?page=1"),
        &[
            ("{'items':[$1],'pageIndex':1,'total':3}", "{'items':'#4','pageIndex':1,'total':4}"),
            (
                "{'items':[$3],'page':1,'hasPrevious':true,'total':3}",
                "{'items':[],'page':1,'hasPrevious':true,'total':4}",
            ),
            ("{'content':[$3],'number':1,'totalElements':3}", "{'content':[],'number':1,'totalElements':4}"),
        ],
    );
}

#[test]
fn relay_cursors_name_the_new_last_edge() {
    let body = "{'edges':[{'cursor':'YTox','node':$1},{'cursor':'YToy','node':$2}],'nodes':[$1,$2],'pageInfo':{'startCursor':'YTox','endCursor':'YToy','hasNextPage':false}}";
    assert_eq!(shaped(body, One)["pageInfo"]["endCursor"], "YTox");
    assert_eq!(shaped("{'endCursor':'a','items':[{'at':true},{'at':'a'}],'total':2}", One)["endCursor"], "a");
    let many = shaped(body, Many);
    assert_eq!(many["pageInfo"]["endCursor"], many["edges"][49]["cursor"]);
    assert_eq!(column(&many["edges"], "/node"), column(&many["nodes"], ""));
    assert_eq!(distinct(&column(&many["edges"], "/cursor")), 50);
}

fn lines(headers: &Headers) -> String {
    headers.iter().map(|(name, value)| format!("{name}: {value}")).collect::<Vec<_>>().join("\n")
}

#[test]
fn headers_are_an_envelope_too() {
    let link = "link: </a?page=2&f=a,b>; rel=\"next\", </a.css>; rel=preload, </a?page=9>; rel=\"last\"";
    let cases: &[(BodyState, &str, &str)] = &[
        (Empty, link, "link: </a.css>; rel=preload"),
        (One, "link: </2>; rel=\"next\"\netag: x", "etag: x"),
        (Many, link, link),
        (Empty, "content-range: 0-1/3", "content-range: */0"),
        (One, "content-range: posts 0-1/3", "content-range: posts 0-0/1"),
        (Many, "content-range: 0-1/3", "content-range: 0-3/4"),
        (Many, "content-range: items 0-1/137", "content-range: items 0-3/137"),
        (One, "content-range: 0-1/*", "content-range: 0-0/*"),
        (Empty, "content-range: bytes 0-1/3", "content-range: bytes 0-1/3"),
        (Many, "x-total-count: 3", "x-total-count: 4"),
        (Empty, "x-wp-total: 9\nx-wp-totalpages: 5", "x-wp-total: 0\nx-wp-totalpages: 0"),
        (
            One,
            "x-total: 9\nx-next-page: 2\nx-per-page: 2\nx-ratelimit-limit: 9",
            "x-total: 1\nx-next-page: \nx-per-page: 2\nx-ratelimit-limit: 9",
        ),
        (
            Empty,
            "x-pagination: {\"TotalCount\":9,\"HasNext\":true}",
            "x-pagination: {\"TotalCount\":0,\"HasNext\":false}",
        ),
        (Empty, "x-retry-count: 3\nx-nextjs-cache: HIT", "x-retry-count: 3\nx-nextjs-cache: HIT"),
        (Long, "x-total-count: 3", "x-total-count: 3"),
    ];
    for (state, given, expected) in cases {
        let headers = Headers::from_lines(given);
        let (_, reshaped) = run("[$1,$2]", *state, &Options { headers: Some(&headers), ..four("") });
        assert_eq!(lines(&reshaped.headers), *expected, "{given} under {state:?}");
    }
}

#[test]
fn a_head_count_follows_the_state() {
    for (state, given, expected) in [
        (Empty, "content-range: 0-24/137", "content-range: */0"),
        (One, "x-total-count: 137", "x-total-count: 1"),
        (Many, "content-range: */3", "content-range: 0-49/50"),
        (Many, "x-total-count: 137", "x-total-count: 137"),
        (Empty, "content-length: 5", "content-length: 5"),
    ] {
        let reshaped = reshape_head(&Headers::from_lines(given), state, &Options::default());
        assert_eq!((lines(&reshaped.headers), reshaped.changed), (expected.into(), given != expected));
    }
}

#[test]
fn an_exact_count_is_the_size_of_the_list_and_of_its_total() {
    let exactly_four = |url| Options { exact: true, ..four(url) };
    let closed = "{'data':'#4','total':4,'totalPages':1,'next':null}";
    check(
        Many,
        &exactly_four("/a?page=1"),
        &[
            ("{'data':[$1,$2,$3,$4,$5,$6],'total':137,'totalPages':23,'next':'/2'}", closed),
            ("{'data':[$1,$2,$3,$4],'total':137,'totalPages':35,'next':'/2'}", closed),
            ("{'data':[$1,$2],'total':137,'totalPages':69,'next':'/2'}", closed),
            ("{'data':[$1,$2],'has_more':true}", "{'data':'#4','has_more':false}"),
            ("[$1,$2,$3,$4,$5]", "[$1,$2,$3,$4]"),
            ("{'data':[$1,$2,$3,$4],'total':4}", "="),
        ],
    );
    check(Many, &exactly_four("/a?page=2"), &[("{'data':[$3],'total':137}", "{'data':[],'total':4}")]);
    check(Many, &four(""), &[("[$1,$2,$3,$4,$5]", "=")]);
    let head = reshape_head(&Headers::from_lines("x-total-count: 137"), Many, &exactly_four(""));
    assert_eq!(lines(&head.headers), "x-total-count: 4");
}

#[test]
fn a_list_called_next_is_padded_like_any_other() {
    check(Many, &four(""), &[("{'next':[$1],'total':1}", "{'next':'#4','total':4}")]);
}
