//! What names mean, as data. The rules ask which vocabularies a word is in, never who sent it.
//!
//! An entry is one lower-case word, or a whole name with its separators left out. A word also
//! matches as a plural in `s`; a whole name does not.

/// A set of vocabularies, a bit for each.
pub type Set = u64;

macro_rules! vocabularies {
    ($($(#[$doc:meta])* $name:ident = $words:literal;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Bit { $($name,)* }
        $($(#[$doc])* pub const $name: Set = 1 << Bit::$name as u32;)*
        /// The words of each vocabulary, in the order of their bits.
        pub const ALL: &[&str] = &[$($words,)*];
    };
}

vocabularies! {
    // Collections

    /// What an API calls the list that an answer is about.
    LIST = "data items results result records rows list content value values docs documents hits nodes \
        edges entries entry elements member objects resources children collection matches features embedded";
    /// Lists of findings, whose `total` is a count whatever lies around it.
    FOUND = "results hits entry matches records docs";
    /// The list of a series or a table that a lone item wraps.
    SERIES = "data values points datapoints rows hits results series";
    /// Lists that describe the data list beside them.
    ASIDE = "column col header field error warning permission scope facet aggregation agg filter sort \
        sorting schema breadcrumb suggestion capability capabilities columnnames columntypes \
        fieldnames facetcounts facetdistribution highlight highlighting orderby";
    /// Lists here are about the answer, and are never its data.
    META = "meta metadata link extension context pagination paging pageable debug";
    /// Records sent along for the data list to refer to.
    SIDELOAD = "included includes linked references sideloads";
    /// Arrays that are one value.
    TUPLE = "bbox bound boundingbox coordinate coord position location latlng lnglat lonlat latlon center \
        centroid extent range size dimension shape color colour rgb rgba vector embedding matrix \
        transform indices geometry path loc version";

    // Pages

    /// Words that say nothing in the name of a page field.
    NOISE = "x wp ms odata hydra opc pagination";
    /// Objects that hold page fields.
    ENVELOPE = "meta metadata pagination paginator paging pager page pageable info information link cursor \
        view aggregate summary response navigation";
    /// Words that make a name a count.
    TOTAL = "total count nb num cnt filtered matched";
    /// The one of those that may be money.
    SUM = "total";
    /// Figures about a list that the answer may not include.
    AGGREGATE = "aggregate";
    /// What a count counts, in any API.
    NOUN = "item result record element doc document hit entry entries row resource object match matches \
        matching matched found filtered returned estimated approximate available display all of number size \
        length data list overall i scanned";
    PAGES = "pages totalpages totalpage pagecount pagescount pagetotal pagestotal numpages nbpages maxpage \
        maxpages numberofpages totalpagecount lastpagenumber";
    SIZE = "limit perpage pagesize pagelen pagelength pagelimit maxresults maxitems hitsperpage itemsperpage \
        resultsperpage rowsperpage recordsperpage take top per";
    /// A page's size beside a count, and otherwise the count.
    SIZE_OR_COUNT = "size items results records rows hits found length entries";
    PAGE = "page currentpage pagenumber pagenum pageno pageindex number current pagecurrent pageparam";
    OFFSET = "offset skip start startat startindex startrow from firstitem firstresult pagingcounter skipcount";
    /// The position of a page's last item.
    TO = "to end endindex endrow lastitem endat";
    NEXT = "next more older continuation";
    PREVIOUS = "prev previous newer";
    /// Words that may stand beside `next` or `previous`.
    CARRIER = "has is page cursor token url uri link href offset key id marker number num batch start at \
        max path str params index after set";
    /// Other names for the way to the next page.
    ONWARD = "cursor after aftercursor continue continuecursor lastevaluatedkey lastkey bookmark marker searchafter \
        startingafter istruncated truncated pagetoken";
    /// A flag on the last page, or the way to it.
    LAST = "last islast lastpage islastpage lastpageurl lasturl done isdone endofstream isend endreached";
    FIRST = "first isfirst firstpage isfirstpage firstpageurl firsturl";
    EMPTY = "empty isempty";
    /// What the page's first item is known by, or its last.
    EDGE = "startcursor endcursor firstid lastid newestid oldestid firstcursor lastcursor";
    OPENING = "start first newest";
    /// Words that make a name a flag, even when its value is 0 or 1.
    FLAG = "has is";
    REMAINING = "remaining remainingitemcount remainingcount";
    /// With no next page, these fields are absent, as are those inside objects of these names.
    ABSENT = "nextlink nextpagetoken nexttoken lastevaluatedkey continuationtoken nextcontinuationtoken \
        nextrecordsurl nextmarker continue offset paging view prevpagetoken remainingitemcount";
    /// With no next page, the cursor of this name, or inside an object of this name, is `""`.
    BLANK = "responsemetadata continuecursor";
    /// An envelope with one of these numbers its pages from zero.
    FROM_ZERO = "number nbpages";
    /// An envelope with one of these has one page when it has no items.
    NEVER_NO_PAGE = "last lastpage lastpagenumber totaldocs";
    /// Counts of this page alone.
    ON_PAGE = "numberofelements returned numberreturned";
    /// Parameters that hold a place in a collection.
    PLACE = "cursor after startingafter startafter pagetoken nexttoken continuationtoken continuation \
        continue marker skiptoken maxid sinceid afterid lastid before endingbefore next nextcursor \
        bookmark exclusivestartkey searchafter pagecursor pageafter pageinfo";
    RELATION = "rel relation";

    // Identity

    /// The name of an item's own id.
    OWN = "id uid uuid guid pk oid objectid ulid cuid gid sid";
    /// Names that identify an item when their values are distinct.
    KEY = "key slug sku hash sha cursor idstr nodeid globalid iid self selflink fullurl arn urn isbn ts";
    /// A last word that makes a name an id, this item's or another's.
    ID = "id uid uuid guid pk oid key sku hash sha ref arn urn cursor token";
    /// What tells items apart when they have no id.
    HANDLE = "number no code name title label email username login handle symbol url uri href link path";
    /// What a program may find an item by, even one that has an id.
    LOCATOR = "path filepath pathname pathlower pathdisplay pathwithnamespace file filename slug handle \
        username screenname login email emailaddress mail code shortcode barcode number identifier hostname \
        url uri href link permalink";
    /// Objects that hold the item itself, not something that it refers to.
    WRAPPER = "node metadata resource sys source attributes fields data item document properties links self \
        id key";
    /// References to people, whatever their collection is called.
    PERSON = "user owner author assignee creator reporter sender recipient customer account member people \
        person by parent";
    /// Fields whose value says which variant an object is.
    TAG = "type kind typename object resourcetype tag discriminator variant t entity";

    // Long

    /// Text that always grows.
    NAME = "name title label firstname lastname fullname displayname nickname surname";
    /// Other text that a person reads.
    DISPLAY = "description desc summary text body message subject content comment note bio headline heading \
        subtitle caption excerpt snippet address street city company organization email slug username \
        login handle filename question answer tagline quote overview biography html";
    /// Text that is one unbroken run.
    RUN = "slug username login handle filename";
    /// Values that a program reads.
    PROGRAM = "type kind status state phase stage role code currency locale language lang timezone tz zone \
        format mime mode level priority severity category tag enum variant class icon color colour theme \
        method action event scope permission version phone tel mobile fax date time at cron schedule \
        query sql pattern regex expression selector style font password secret signature authorization \
        agent path unit country typename plan tier visibility column sort field operator op host protocol \
        scheme encoding algorithm capability capabilities";
    /// Of those, the ones whose values people make up.
    FREE = "tag category";
    /// The name of one of these is an identifier, and a count of them is a setting.
    SYMBOL = "icon class type field event host font zone timezone column method operation component max min";
    /// Records that a program knows by their name.
    ENUMERATED = "role permission scope status state type kind";
    /// Pictures and files, which a changed address would break.
    MEDIA = "image img avatar photo picture thumbnail thumb icon logo cover poster src banner video audio";
    /// Addresses that a page shows as text.
    SHOWN_URL = "website homepage blog site websiteurl homepageurl displayurl";
    MONEY = "price amount subtotal balance cost fee revenue salary budget spend spent income profit tax \
        sales payout earning cent mrr gross";
    /// Beside a `total`, these show that it is a sum.
    BILL = "subtotal tax amount balance fee currency discount discounted shipping vat paid due invoice cart basket receipt lines lineitems";
    TALLY = "total count quantity qty view like follower following stargazer fork watcher vote \
        download comment reply replies share subscriber visit visitor click impression stock point sum";
    /// Numbers on a scale of their own.
    MEASURE = "percent percentage pct rate ratio rating score year month day hour minute second duration \
        index offset limit page precision decimal digit scale width height size length";
    /// Words of a date, however it is spelled.
    CALENDAR = "jan feb mar apr may jun jul aug sep sept oct nov dec january february march april june july \
        august september october november december mon tue wed thu fri sat sun monday tuesday wednesday \
        thursday friday saturday sunday am pm gmt utc est edt cst cdt mst mdt pst pdt cet cest bst t z at \
        of ago in on second minute min hour day week month year date ext x";
    /// Messages that a client compares.
    VERDICT = "ok success successful error fail failed true false none null";

    // Failures

    MESSAGE = "message msg error detail title description reason text summary";
    STATUS = "status code errno";
    /// Where an error names the field at fault.
    FIELD = "field path param parameter property pointer loc attribute fieldname";
    /// Where a failure lists its errors.
    ERRORS = "error field validation violation issue detail modelstate invalidparams";
}
