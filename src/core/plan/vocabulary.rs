//! The keyword planner's English, as data. The phrases that name a state are in `phrases`.

/// The weight of a word that has other uses, of one that plainly names a state, and of one that
/// narrows a plain one down, as "validation" does "error".
pub const WEAK: f64 = 3.0;
pub const PLAIN: f64 = 5.0;
pub const SURE: f64 = 8.0;

/// Words that are worth mending when they are mistyped.
pub const MENDED: &str = "empty error errors fails failing failed broken forbidden loading spinner skeleton single \
long sparse missing mixed unauthorized expired invalid validation throttled offline slow without";
/// "Add a delay" adds nothing to the page's data.
pub const BEFORE_DELAY: &str = "add adding insert set";
pub const LACKS: &str = "no without missing lacking lacks";
/// What a record may lack, whether or not this page's answers have it.
pub const FIELDS: &str = "avatar avatars description descriptions owner owners image images photo photos picture \
pictures pic pics thumbnail thumbnails logo logos bio bios name names title titles email emails phone address \
assignee author date dates price prices subtitle caption captions field fields";
/// What any list holds.
pub const THINGS: &str = "item items row rows result results record records entry entries data things \
content nodes edges node options elements";
/// Last words of a key that gives a list of what comes before them.
pub const LISTING: &str = "list all search index browse";
/// What a list holds, if its answer has all the words of one of these groups.
pub const SIGNS: [(&str, &str); 3] = [
    ("file", "filename,file name,mimetype,mime,name path,name size"),
    ("user", "username,login avatar,email avatar"),
    ("email", "subject from,subject sender"),
];
/// Words that make a sentence a remark on design.
pub const STYLE: &str = "color colour colors colours font fonts border borders padding margin margins \
spacing shadow corners bold bolder italic blue red green grey gray yellow orange purple dark darker lighter \
brighter align aligned misaligned alignment centre center centered css px pixels typo wording copy ugly \
pretty prettier nicer cleaner clearer friendlier bigger smaller larger wider narrower taller contrast \
animation animate style styling redesign reword looks why love hate prefer";
/// What such a remark may open with.
pub const ORDERS: &str = "add remove move rename change hide replace fix improve use put drop update edit";
/// Parts of a page, which stand beside the noun that names their call.
pub const PARTS: &str = "button buttons dropdown picker selector select menu grid panel pane section widget \
card cards tab tabs column columns box area dialog modal toast banner indicator message overview dashboard \
feed board queue layout \
status connection total session";
/// Those that, with no noun, are still less than the whole page.
pub const REGIONS: &str = "sidebar header footer nav navbar widget panel dropdown picker menu dialog modal \
tab card cards column button icon icons section columns layout tabs buttons";
/// What any answer may have, long or missing.
pub const TEXTS: &str = "text texts name names title titles label labels word words string strings value \
values field fields number numbers info details stuff";

/// Each at the place of its value.
pub const NUMBERS: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen \
fourteen fifteen sixteen seventeen eighteen nineteen";
pub const ORDINALS: &str = "first second third fourth fifth sixth seventh eighth ninth tenth";
pub const VAGUE: [(&str, u64); 2] = [("couple pair", 2), ("few handful", 3)];
/// What "the first" and "three" count, when they say how often.
pub const TRIES: &str = "time times try tries attempt attempts request requests call calls load loads fetch \
go x";
/// After "first time", these are people with no data yet.
pub const NEWCOMERS: &str = "user users visitor visitors experience";
/// Each at the place of its tens, less two.
pub const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";
pub const STATUSES: &str = "400 401 402 403 404 405 408 409 410 413 422 429 500 501 502 503 504";
pub const DURATIONS: [(&str, u64); 3] =
    [("ms millis milliseconds", 1), ("s sec secs second seconds", 1000), ("min mins minute minutes", 60_000)];
pub const SCALES: [(&str, u64); 4] =
    [("dozen", 12), ("hundred", 100), ("k thousand", 1000), ("m million", 1_000_000)];
/// What a number can count that is not a list's items.
pub const MEASURES: &str = "em rem percent line lines char chars characters words columns cols days weeks \
months years hours st nd rd th stars pages g";

/// Words that name no call.
pub const FILLER: &str = "a an the this that these those it its is are r s was were be been being am im i we \
you they my our your their me us them of in on at to for from by with and or but nor plus as so if when \
whenever while then than has have had having got get gets getting do does did not any all every everything \
everywhere anything something some very really super too way just only yet still now pls please show shows \
showing shown display see sees make makes mock simulate fake force trigger test try pretend imagine give \
gives giving return returns returning respond responds response responses come comes back go goes going went \
gone turn turns become becomes keep keeps stay stays let lets want wanna need needs like look happen happens \
what whats how about around exactly least over under less fewer state states case scenario mode page pages \
screen view list lists table both can could should would will must there theres here out up off onto into \
whole entire app site api apis backend server servers service network internet call calls request requests \
endpoint endpoints http code load loads loaded loading fetch fetches fetched fetching read reads queries \
opens opening again always also even instead already today ever else rest other remaining left new current \
main whatsoever completely totally internal generic random kind bit little quite except besides excluding \
because due after before until during mid dont doesnt didnt isnt arent never take takes taking hit hits \
found available exist exists retry retries person someone anyone ui tablet laptop browser enough fit exceeded find finds graphql click clicks clicking press pressing anymore";
/// Words of a key that say nothing of what it is about.
pub const PLUMBING: &str = "v1 v2 v3 rest trpc graphql json id find fetch query mutation";
pub const EXCEPT: &str = "except besides excluding";
/// Once a thought has its state and its noun, what follows these tells where or why.
pub const ASIDES: &str = "in on at for from so because due after before until during";
pub const HAS: &str = "with has have having got";
/// With no noun, these mean reads and writes.
pub const EVERYTHING: &str = "all every everything everywhere anything nothing whole entire server servers \
backend api apis app site service network connection internet wifi signal outage graphql maintenance latency g";
/// Things that have a status of their own, and the cues that then name that status.
pub const STATUSES_OF: [(&str, &str); 2] = [
    (
        "device devices worker workers node nodes agent agents host hosts peer peers runner runners driver drivers \
        user users member members printer camera sensor",
        "offline disconnected unreachable blocked banned locked",
    ),
    (
        "workflow job run build task pipeline deployment test payment order activity",
        "failed timed pending stuck waiting crashed declined rejected blocked",
    ),
];
/// Words that end a field's name without changing what it is about.
pub const SUFFIXES: &str = "id ids url name at count date time type text";
/// Words that open a request, unless they are what fails.
pub const LEADS: &str = "trigger test force mock retry try click press";
pub const FAILS: &str = "fail fails failing breaks broken errors hangs slow";
pub const READS: &str = "reads queries fetches";
pub const OTHERS: &str = "rest else other others";
/// These deny any cue after them, and the next only a cue that follows at once.
pub const DENIALS: &str = "dont doesnt didnt isnt arent not never wont shouldnt mustnt stop stops stopped";
pub const DENIALS_OF_NEXT: &str = "no without nothing none cant cannot";
pub const WORKING: &str = "work works working fine ok okay succeed succeeds success successful recover \
recovers normally real";
/// Cues that are also the status of a record.
pub const STATUS_WORDS: &str = "failed failing pending waiting deleted blocked locked private banned \
restricted rejected declined invalid offline disconnected stuck unknown duplicate";

/// Around these, "user" is whoever is at the page, and not its data.
pub const BEFORE_PERSON: &str = "for this new time only as";
pub const AFTER_PERSON: &str = "is isnt was has hasnt gets sees cant cannot with without who";
/// Last words of a call that says who that is.
pub const SELF: &str = "me viewer session whoami profile";

/// Nouns that apps use for one another.
pub const KIN: [&str; 21] = [
    "image photo picture pic thumbnail avatar",
    "member people teammate staff employee colleague",
    "member team",
    "user people member author",
    "stats statistics metric analytics chart graph kpi",
    "issue ticket bug",
    "task todo",
    "document doc file attachment",
    "folder directory dir",
    "notification notif inbox alert",
    "product catalog catalogue inventory",
    "customer client",
    "message chat conversation thread discussion forum reply",
    "message mail email inbox mailbox",
    "activity history timeline event",
    "booking reservation",
    "setting preference config configuration",
    "repo repository",
    "org organization organisation",
    "tag label",
    "category topic",
];
/// Verbs that mean the same write. The first family creates, and the second deletes.
pub const VERBS: [&str; 3] = [
    "create add insert post",
    "delete remove destroy dismiss trash clear wipe",
    "update edit save change rename modify patch set",
];
/// Other things that only a write does.
pub const ACTS: &str = "upload import publish archive close reopen resolve cancel approve reject accept \
assign invite vote upvote star like follow subscribe share move pay payment checkout purchase refund reply \
comment start stop pause resume restart terminate mark merge book register signup login signin toggle \
confirm apply deletion creation removal cancellation undo reset";
/// Verbs that are not writes.
pub const READING: &str = "load fetch get read list search open view show see find filter sort page scroll \
refresh reload poll render display browse download export access";
pub const BEFORE_VERB: &str = "cant cannot couldnt wont doesnt to";
/// Endings that make a noun of a verb's stem: deletion, payment, approval.
pub const OF_AN_ACT: &str = "ion ation ment al";
/// Words for a write of any kind.
pub const ANY_WRITE: &str = "write writes writing mutation mutations save saves saving saved autosave submit \
submits submitting submitted submission submissions form forms send sends sending sent changes";

pub const ARTICLES: &str = "a an the";
pub const BEFORE_ROLE: &str = "as for role im";
pub const AFTER_ROLE: &str = "view views sees see role perspective";
pub const UNABLE: &str = "cant cannot shouldnt mustnt isnt";
/// What may stand between a flag and its switch.
pub const AROUND_FLAG: &str = "the flag feature is turned switched set to";
pub const SWITCHES_BEFORE: &str = "on off no with without enable enabled disable disabled hide";
pub const SWITCHES_AFTER: &str = "on off enabled disabled true false";
pub const OFF: &str = "off no without disable disabled hide false";

/// Last words of names, which no map is likely to be keyed by.
pub const FIELD_NAMES: &str = "id ids name title label description text body type kind status state data item items \
result results node nodes edges list rows content meta page info total count size amount price currency date at \
time url email phone address role user viewer cursor next value key code rate events files folders messages comments \
users members entries records children documents attachments customer team owner author assignee";
/// A field that only a record has.
pub const ANCHORS: &str = "id _id uuid __typename";
/// Words in the name of a map.
pub const MAPS: &str = "by per map index lookup metadata labels tags annotations";
