//! The keyword planner's English, as data.

use crate::recipe::State::{self, *};

/// The weight of a word that has other uses, of one that plainly names a state, and of one that
/// narrows a plain one down, as "validation" does "error".
pub const WEAK: f64 = 3.0;
pub const PLAIN: f64 = 5.0;
pub const SURE: f64 = 8.0;

/// Phrases, with commas between them. `a|b` is either word, `?a` may be left out, and `a*` is any
/// word that starts so. Where several fit the longest wins, and of equals the first.
pub const PHRASES: [(Option<State>, f64, &str); 27] = [
    (
        None,
        0.0,
        "no|not|without|isnt empty|error*|slow|spinner*|failures|problems,right|which|this|that one,\
      scroll*|drop|move|shift down,dont want|need ?an|any error*|spinner*",
    ),
    (
        Some(Empty),
        PLAIN,
        "empt*|blank|nothing|nobody|nada|zilch,no one,sold|clear*|wipe* out,all caught up,\
      hasnt|havent|doesnt|dont ?got|have any,not ?on|have any,not a single,first run|use|time,zero state",
    ),
    (
        Some(Empty),
        WEAK,
        "none|clear|cleared|wipe*,brand new,remove|delete all,fresh|new account|user|install|signup|workspace",
    ),
    (
        Some(Error),
        PLAIN,
        "error*|err|errs|fail*|broke*|break*|crash*|outage|dead|dies|died|down|unavailable|\
      throw*|exception*|kaput|borked|busted|boom|explod*|bomb*|timeout*|unsuccessful|oops|maintenance|flaky|kill,\
      wont|doesnt|dont|didnt|not|isnt|arent|cant|cannot|couldnt ?be load*|work*|fetch*|show*,fail* to load|fetch,\
      time|times|timed|timing out,blow*|blew up,went|goes|gone|go wrong,bad gateway,fall*|fell over,4|5 xx",
    ),
    (Some(Error), WEAK, "cant|cannot|couldnt|wont|unable|declined|rejected"),
    (
        Some(Forbidden),
        SURE,
        "forbid*|denied|deny|disallow*|restrict*|prohibited|paywall*|unpermitted,\
      no|without|lack*|missing|insufficient|lost ?the access|permission*|rights|perms|privileges,\
      not|isnt|arent|aint ?be|a|an allowed|permitted|entitled|authorized|authorised|admin,access|permission* denied|error*|revoked,off limits,\
      cant|cannot|shouldnt|mustnt ?have see|view|access,doesnt|dont|not have access|permission*,admin* only",
    ),
    (Some(Forbidden), WEAK, "locked|blocked|shouldnt|banned|private,read only"),
    (
        Some(Loading),
        SURE,
        "hang|hangs|hanging|hung|stuck|stall*|forever|endless*,\
      never ?finish* load*|resolv*|return*|finish*|respond*|answer*|end*|com*|arriv*|complet*,no response|answer",
    ),
    (
        Some(Loading),
        PLAIN,
        "spin*|skeleton*|shimmer*|loader*|suspense|buffering,still loading|waiting|fetching,in flight",
    ),
    (Some(Loading), WEAK + 0.5, "loading|fetching|waiting|pending|placeholder*,in progress"),
    (
        Some(One),
        PLAIN,
        "single|lone|solo|sole|solitary|singular,just|only|exactly ?a|the one|1|single,one|1 only|left",
    ),
    (Some(One), WEAK, "the only,last remaining"),
    (
        Some(Many),
        PLAIN,
        "many|lots|lotsa|alot|tons|ton|heaps|plenty|dozens|hundreds|thousands|millions|\
      zillion*|gazillion*|bazillion*|countless|numerous|paginat*|flood*|overload*,\
      lot|loads|load|bunch|pile*|stack*|pages|full|worth|mountain*|boatload* of,infinite scroll*,\
      long|huge|big|large|massive|giant|endless list*|table|feed|history|number|dataset,\
      list*|table|feed ?is ?very|really|super long|huge|big|massive,stress test",
    ),
    (Some(Many), WEAK, "big|large|busy|crowded|packed|full|scroll*|several|multiple|more|fill|max*"),
    (
        Some(Long),
        PLAIN,
        "long|longer|longest|lengthy|wordy|verbose|overflow*|truncat*|ellips*|wrap*|clipped|essay*,\
      cut off,wall* of text,lot|lots|loads|tons of text|words|characters|chars,max* length|len,multi line*,\
      big|large|huge|massive|giant number*|name*|title*|text*|amount*|value*|price*|total*|balance*",
    ),
    (Some(Long), WEAK, "huge|massive|giant|enormous|gigantic"),
    (
        Some(Sparse),
        PLAIN,
        "sparse*|null*|optional|incomplete|minimal|partial*|unassigned|untitled|unnamed|undefined|\
      unset|barebones|anonymous,bare minimum|bones,half filled|empty|complete*,left out|blank,not filled|set,\
      missing|blank|empty field*|value*|data|info*|details,required fields only,only required",
    ),
    (
        Some(Mixed),
        SURE,
        "mix|mixed|mixture|variety|varied|various|assort*|diverse|combination*|permutation*|combos,\
      one|1 of each|every*,every|each ?possible status|state|kind|type|sort|variant|category|case,\
      all ?the ?different|possible statuses|states|kinds|types|sorts|variants|categories|cases,kitchen sink,\
      ?full|whole|wide range of,edge cases",
    ),
    (Some(Mixed), WEAK, "different|differing|varying,of|in all|every,statuses"),
    (
        Some(Unauthorized),
        SURE + 1.0,
        "unauth*|reauth*|relogin,log*|sign*|kick* ?me|them|us out|off,\
      not|isnt|arent logged|signed|authenticated ?in,log*|sign* ?back in again,need*|must ?to log*|sign* ?in,\
      session|token|login|auth|jwt|cookie ?has|is expir*|timeout|ended|invalid|lost|required|dead,\
      session|login|token time|times|timed out,expired|bad|invalid|stale|no session|token|login|auth|jwt,auth error*",
    ),
    (
        Some(NotFound),
        SURE,
        "notfound|nonexist*,not|isnt|wasnt|cant|cannot ?be found|find,no such,\
      doesnt|dont|not|longer|non exist*,no longer exist*,was|been|got|is deleted|removed,dead|broken|bad|stale link|url|id",
    ),
    (Some(NotFound), WEAK, "gone|vanished|unknown|deleted"),
    (
        Some(Invalid),
        SURE,
        "invalid|duplicate|validat*|unprocessable|malformed,form|field|input|inline error*|rejected,not valid,\
      bad|wrong input*|data|value*|email|password|format|request,required field*,missing field* error*,already taken|exists",
    ),
    (
        Some(RateLimited),
        SURE,
        "throttl*|ratelimit*|quota*,rate limit*,too many request*|calls|attempts|tries,\
      hit*|over ?the|a ?api limit*,limit* exceeded|reached|hit,slow down,retry after",
    ),
    (
        Some(Offline),
        SURE,
        "offline|disconnect*|unreachable|unplug*,off line,airplane|aeroplane|flight mode,\
      no|lost|lose|loses|losing|without|dropped ?the internet|network|connect*|wifi|signal|reception|net,\
      internet|network|connection|wifi|signal ?is|goes|went down|drop*|lost|error*|fail*|out|off|die*|cut*|gone",
    ),
    (
        Some(Slow),
        SURE,
        "slow*|sluggish|lag|lags|laggy|lagging|latency|crawl*,2|3 g,\
      take*|taking|took ?a|too|so|really ages|while|long|forever,bad|poor|weak connection|network|wifi|signal|internet,long time|wait|delay",
    ),
    (Some(Slow), WEAK + 1.0, "delay*"),
];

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
pub const THINGS: &str = "item items row rows result results record records entry entries data things content \
nodes edges node";
/// Words of a remark on design, in which a weak cue names no state.
pub const LOOKS: &str = "color colour font border borders padding margin spacing shadow corners button buttons \
header footer heading icon icons bold blue red green dark align aligned css px pixels layout theme typo logo";

/// Each at the place of its value.
pub const NUMBERS: &str = "zero one two three four five six seven eight nine ten eleven twelve";
/// Each at the place of its tens, less two.
pub const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";
pub const STATUSES: &str = "400 401 402 403 404 405 408 409 410 413 422 429 500 501 502 503 504";
pub const DURATIONS: [(&str, u64); 3] =
    [("ms millis milliseconds", 1), ("s sec secs second seconds", 1000), ("min mins minute minutes", 60_000)];
pub const SCALES: [(&str, u64); 4] =
    [("dozen", 12), ("hundred", 100), ("k thousand", 1000), ("m million", 1_000_000)];
/// What a number can count that is not a list's items.
pub const MEASURES: &str = "px pixels em rem percent line lines char chars characters words columns cols days \
weeks months years hours st nd rd th stars";

pub const FILLER: &str = "a an the this that these those it its is are r was were be been being am im i we you \
they my our your their me of in on at to for from by with and or but as so if when while then than has have had \
got get gets do does did not any all every everything everywhere some very really super too way just only yet \
still now pls please show shows see make mock simulate state page screen view list lists table what like both can \
should would there here out up off whole app site api backend server call calls request requests endpoint";
/// Words of a key that say nothing of what it is about.
pub const PLUMBING: &str = "v1 v2 v3 rest trpc graphql json id find fetch query mutation";
pub const EXCEPT: &str = "except besides excluding";

/// Around these, "user" is whoever is at the page, and not its data.
pub const BEFORE_PERSON: &str = "for this new time only as";
pub const AFTER_PERSON: &str = "is isnt was has hasnt gets sees cant cannot with without who";
/// Last words of a call that says who that is.
pub const SELF: &str = "me viewer session whoami profile";

/// Nouns that apps use for one another.
pub const KIN: [&str; 12] = [
    "image photo picture pic thumbnail avatar",
    "member people team teammate staff employee colleague",
    "stats statistics metric analytics chart graph kpi",
    "issue ticket task bug todo",
    "document file attachment",
    "notification inbox alert",
    "product catalog catalogue inventory",
    "customer client",
    "message chat conversation thread discussion forum",
    "activity feed history timeline event",
    "booking reservation",
    "setting preference",
];
/// Verbs that mean the same write. The first family creates, and the second deletes.
pub const VERBS: [&str; 3] = [
    "create add insert post",
    "delete remove destroy dismiss trash",
    "update edit save change rename modify patch set",
];
/// Words that mean a write, even if the page has made none that fits.
pub const WRITING: &str = "create creating add adding delete deleting remove removing update updating edit editing \
save saving submit submitting";
/// Endings that make a noun of a verb's stem: deletion, payment, approval.
pub const OF_AN_ACT: &str = "ion ation ment al";
pub const SUBMITS: &str = "save saves saving submit submits submitting form send sending";
pub const ANY_WRITE: &str = "write writes mutation mutations";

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
time url email phone address role user viewer cursor next value key code rate";
/// A field that only a record has.
pub const ANCHORS: &str = "id _id uuid __typename";
/// Words in the name of a map.
pub const MAPS: &str = "by per map index lookup metadata labels tags annotations";
