//! The phrases that name each state, as data.

use super::vocabulary::{PLAIN, SURE, WEAK};
use crate::recipe::State::{self, *};

/// Phrases, with commas between them. `a|b` is either word, `?a` may be left out, and `a*` is any
/// word that starts so. Where several fit the longest wins, and of equals the first.
pub const PHRASES: [(Option<State>, f64, &str); 27] = [
    (
        None,
        0.0,
        "right|which|this|that one,long running|ago,is|are full,has|have errors,to open,scroll*|drop|move|shift down",
    ),
    (
        Some(Empty),
        PLAIN,
        "empt*|blank|nothing|nobody|nada|zilch,no one,sold|clear*|wipe* out,all caught up,\
      hasnt|havent|doesnt|dont ?got|have any,not ?on|have any,not|isnt a single,arent|isnt|not any,first run|use,zero state,\
      first time user*|visitor*|experience",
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
      wont|doesnt|dont|didnt|not|isnt|arent|cant|cannot|couldnt ?be load*|work*|fetch*|show*|respond*|open,nothing loads|works,\
      fail* to load|fetch|open,stop* working|responding,doesnt|dont|wont|didnt go through,\
      time|times|timed|timing out,blow*|blew up,went|goes|gone|go wrong,bad gateway,gateway timeout,fall*|fell over,4|5 xx",
    ),
    (Some(Error), WEAK, "cant|cannot|couldnt|wont|unable|declined|rejected|rejects"),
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
      never ?finish* load*|resolv*|return*|finish*|respond*|answer*|end*|com*|arriv*|complet*,no response|answer,\
      never finish*",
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
      lot|loads|load|bunch|pile*|stack*|pages|full|worth|mountain*|boatload*|number of,infinite scroll*,\
      long|huge|big|large|massive|giant|endless list*|table|feed|history|number|dataset,\
      list*|table|feed ?is ?very|really|super long|huge|big|massive,stress test,huge|big|large|massive * of",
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
      one|1 of each|every*,every|each ?possible status|state|kind|type|sort|variant|category|case|priority,\
      all ?the ?different|possible statuses|states|kinds|types|sorts|variants|categories|cases|priorities,kitchen sink,\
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
        "invalid|duplicate|validat*|unprocessable|malformed,form|field|input|inline error*|rejected,is|are required,form has errors,not valid,\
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
      cant|cannot|couldnt|unable ?to reach|connect,\
      no|lost|lose|loses|losing|without|dropped ?the internet|network|connect*|wifi|signal|reception|net,\
      signal ?is lost|gone|drop*,\
      internet|network|connection|wifi ?is|goes|went down|drop*|lost|error*|fail*|out|off|die*|cut*|gone",
    ),
    (
        Some(Slow),
        SURE,
        "slow*|sluggish|lag|lags|laggy|lagging|latency|crawl*,2|3 g,\
      take*|taking|took ?a|too|so|really ages|while|long|forever,bad|poor|weak connection|network|wifi|signal|internet,long time|wait|delay",
    ),
    (Some(Slow), WEAK + 1.0, "delay*"),
];
