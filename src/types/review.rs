//! The data of `review`.

pub fn write() {
    declare![
        review::Approval,
        review::Author,
        review::Comment,
        review::Context,
        review::MediaRef,
        review::Page,
        review::Provenance,
        review::Query,
        review::Reason,
        review::Resolution,
        review::Status,
        review::gate::Conclusion,
        review::gate::Facts,
        review::gate::Verdict,
        review::gate::Why,
    ];
}
