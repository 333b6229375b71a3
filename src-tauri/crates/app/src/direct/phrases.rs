//! The one table of English phrasings.
//!
//! A row is a regular expression for a whole request, in any letter case. In it a space stands for
//! spacing, punctuation and small words such as "the"; `~` stands for spacing and punctuation alone,
//! before words that must be kept; and `{NAME}` for one of [`PIECES`]. The first row that fits wins.
//! Groups are named after the tool's arguments; `kind` is a query that must be a kind of place.

#[rustfmt::skip]
pub(super) const PHRASES: &[(&str, &[&str])] = &[
    ("replace_in_file", &[
        "(?:replace|change|swap)~(?<old_text>.+?)~(?:with|to|by|for)~(?<new_text>.+)~in {file}",
        "in {file} (?:replace|change|swap)~(?<old_text>.+?)~(?:with|to|by|for)~(?<new_text>.+)",
    ]),
    ("create_file", &[
        "/create~{name}(?:(?:~with)?{content})?",
        "(?:create|make|write|add|start|save|touch|new)(?: (?:new|text|empty|blank|(?<extension>markdown|csv|json)))* {file}{folder}?(?: {saying}{content})?",
        "(?:create|make|write) {file}{folder}?:{content}",
        "(?:write|save|put)~(?<content>.+)~(?:to|in|into|as)(?: new)? {file}",
    ]),
    ("edit_file", &[
        "/edit~{name}(?:~with)?{content}",
        "(?:edit|update|change|overwrite|rewrite|set|modify|replace) (?:(?:contents?|text) of )?{file}{folder}? {saying}{content}",
        "(?:update|change|set) (?:contents?|text) of {file}{folder}? to{content}",
    ]),
    ("delete_file", &["/delete~(?<file>.+)", "(?:delete|remove|erase|trash|rm|get rid of) {file}{folder}?", "(?:delete|remove) {name}~file"]),
    ("search_files", &[
        "/find~(?<query>.+)",
        "(?:search|look|grep)(?: (?:in|through))? (?:files|workspace|notes) for~(?<query>.+)",
        "(?:search|find|look|grep)(?: for)?~(?<query>.+)~(?:in|among) (?:files|workspace|notes)",
        "(?:(?:find|search for) )?(?:which |what )?files (?:that )?(?:contain(?:s|ing)?|mention(?:s|ing)?|with|named|called|about)~(?<query>.+)",
    ]),
    ("list_files", &[
        "/files(?:~(?<path>.+))?",
        "(?:{show} )?(?:all )?files(?: {have})?(?: (?:in|under|inside) {directory})?",
        "(?:what|which) files {have}(?: (?:in|under|inside) {directory})?",
        "(?:list|ls|dir)(?: (?:workspace|(?:folder|directory)~(?<path>.+)))?",
        "(?:ls|list)~(?<path>[^ ]*/[^ ]*)",
        "(?:{what} in|{show}(?: contents of)?) (?:workspace|(?<path>[^ ]+) (?:folder|directory)|(?:folder|directory)~(?<path2>.+))",
    ]),
    ("fetch_url", &[
        r"/fetch~(?<url>\S+)",
        r"(?:(?:fetch|read|open|get|load|visit|go to|{show}|{what} (?:on|at))(?: (?:page|site|url|link))?(?: at)? )?(?<url>(?:https?://|www\.)\S+)",
        r"(?:fetch|visit|go to) (?<url>[\w-]+(?:\.[\w-]+)+(?:/\S*)?)",
    ]),
    ("web_search", &["/search~(?<query>.+)"]),
    ("calculator", &[
        "/calc~(?<expression>.+)",
        "(?:(?:{what}|how much is|calculate|calc|compute|evaluate|work out|solve|convert) )?(?<expression>{sum}?)(?:~equals?|~?=)?",
        r"(?:{what}|how much is|convert) (?<expression>-?[\d.,]+ ?°?[a-z/]+~(?:to|in|into)~°?[a-z/]+)",
        r"(?<expression>-?[\d.,]+~?°?[a-z/]+~(?:to|in)~°?[a-z/]+)",
        r"how many (?<unit>[a-z]+) (?:is|are|in|are in)~(?<expression>[\d.,]+~?[a-z]+)",
        "(?:calculate|calc|compute|evaluate)~(?<expression>.+)",
        "(?<operation>add|multiply|divide) (?<a>{number})~(?:and|to|by|with)~(?<b>{number})",
        "(?<operation>subtract) (?<b>{number})~from~(?<a>{number})",
    ]),
    ("read_file", &["/read~(?<file>.+)", "(?:read|open|view|cat|print|{show}|{what} in)(?: (?:contents?|text) of)? {file}{folder}?", "what does {file} (?:say|contain)", "(?:read|cat) {name}(?:~file)?"]),
    ("find_locations", &["search for (?<query>.+?)~(?:near~(?<location>.+)|nearby)"]),
    ("web_search", &[
        "(?:(?:do|run) )?(?:search (?:on )?(?:web|internet|online|google)|(?:web|internet|online) search)(?: (?:for|about|on))?~(?<query>.+)",
        "(?:(?:do|run) )?(?:search|google|look up|lookup|research)(?: (?:for|about|up))?~(?<query>.+?)(?:~(?:online|on (?:web|internet)))?",
    ]),
    ("current_time", &[
        "/time(?:~(?:in~)?(?<timezone>.+))?",
        "(?:(?:{what}|{show}) )?(?:local )?(?:time|date|date and time)(?: (?:in|at|for)~(?<timezone>.+))?",
        "what (?:time|day|date) (?:is it|it is|is)(?: (?:in|at)~(?<timezone>.+))?",
        "(?:{what} )?(?<timezone>[^ ]+(?:~[^ ]+)??)~(?:local~)?time",
    ]),
    ("get_weather", &[
        "/weather{city}?",
        "(?:(?:{what}|how(?:'s|s| is)|{show}|check|what will|what) )?(?:\\d+[-\\s]days? )?{weather}(?: (?:going to be|gonna be|will be|be|is|like|looking))*{city}?",
        "(?:is it|will it|is it going to|does it|how)(?: be)? {outside}(?: (?:is it|will it be))?{city}?",
        "(?:do|will|should) i (?:need|bring|take) (?:umbrella|jacket|coat){city}?",
        "(?:{what} )?(?<city>.+?)(?:'s)? {weather}",
    ]),
    ("find_locations", &[
        "/places~(?<query>.+?)(?:{near})?",
        "(?:{seek} )?(?:nearest|closest|nearby)~(?<query>.+?)(?:{near}|~to~(?<location2>.+))?",
        "(?:{seek} )?(?<query>.+?)~within~(?<radius_km>{number})~?(?:km|kilomet(?:er|re)s?)~of~(?<location>.+)",
        "{seek} (?<query>.+?){near}",
        "(?<query>.+?)~(?:(?:near|around|close to|next to)~(?<location>.+)|nearby|close by)",
        "(?:{seek} )?(?<kind>.+?)(?:{near})?",
        "where(?:'s| is) (?<landmark>.+)",
    ]),
    ("web_search", &[
        "(?:find|get) (?:out|info|information|news|articles?)(?: (?:about|on))?~(?<query>.+)",
        "(?<query>(?:latest |recent )?news(?:~.+)?)",
        "look~(?<query>.+)~up",
        "(?<query>who (?:is|was|are|were|won|wrote|invented)~.+)",
    ]),
];

/// Later pieces may be used by earlier ones.
#[rustfmt::skip]
pub(super) const PIECES: &[(&str, &str)] = &[
    ("file", r#"(?:(?:file|note|document)(?: (?:called|named))? {name}|(?<file2>"[^"]+"|[^\s"]*\.[a-z]\w{0,9})(?:~file)?)"#),
    ("name", r#"(?<file>"[^"]+"|'[^']+'|[^\s"]*[^\s",:;])"#),
    ("folder", r#"(?:~(?:in|from|under|inside) (?:workspace|(?:folder )?(?<path>"[^"]+"|[^\s,:]+)(?:~folder)?))"#),
    ("directory", "(?:workspace|(?:(?:folder|directory) )?(?<path>.+?)(?:~(?:folder|directory))?)"),
    ("saying", "(?:with~(?:the~)?(?:contents?|text|words)(?:~of)?|with|containing|saying|(?:that|which|so it) (?:says|reads|contains)|to (?:say|read|contain)|and write)"),
    ("content", r"[:,]?\s+(?<content>.+)"),
    ("what", "(?:what(?:'s|s| is| are)|tell)"),
    ("show", "(?:show|list|display|give|get|see)"),
    ("have", "(?:(?:do )?i have|are there|there are|exist|are)"),
    ("number", r"-?\d[\d,]*(?:\.\d+)?"),
    ("sum", r"(?:[-+(.$€£\d]|sqrt|square\sroot|pi\b|sin|cos|tan|log|ln)(?:[-+*/×÷^%!().,\d\s]|x|e|pi|off?|[$€£]|plus|minus|times|over|mod|(?:divided|multiplied)\sby|per\s?cent|squared|cubed|to\sthe\spower|square\sroot|sqrt|sin|cos|tan|log|ln)*"),
    ("weather", "(?:weather(?: (?:forecast|report))?|forecast|temperature|temp|humidity)"),
    ("outside", "(?:rain(?:ing|y)?|snow(?:ing|y)?|sunny|cloudy|windy|hot|cold|warm|humid)"),
    ("city", "(?:(?: (?:in|for|at|near|of|around))?~(?<city>.+))"),
    ("seek", "(?:find|show|list|get|locate|recommend|suggest|(?:i(?:'m| am) )?look(?:ing)? for|i (?:need|want)|where(?:'s| is| are| can i (?:find|get|buy))|where to|(?:is|are) there(?: any)?|any)"),
    ("near", "(?:~(?:near|in|around|close to|next to)~(?<location>.+)|~(?:nearby|close by))"),
];

/// What a space in a row may skip.
pub(super) const SMALL_WORDS: &str =
    "the|a|an|some|me|us|my|please|just|current|currently|today's|um|uh";

/// Politeness that is dropped from the start of a request.
pub(super) const OPENERS: &str = "hey|hi|hello|ok|okay|so|well|um|uh|errand|please|pls|kindly|just|now|quickly|and|also|(?:can|could|would|will) you|\
    (?:can|could|may) i|i(?:'d| would) like(?: you)? to(?: know)?|i (?:want|need)(?: you)? to(?: know)?|do you know|let me|let's|help me|go ahead and|tell me|i wonder";

/// And from its end, except where that is a file's content.
pub(super) const CLOSERS: &str =
    "please|pls|thanks|thank you|thx|for me|right now|at the moment|currently|outside";

pub(super) const DAYS: &str = r"day\safter\stomorrow|today|tonight|tomorrow|yesterday|now|(?:mon|tues|wednes|thurs|fri|satur|sun)day|week(?:end)?|\d{4}-\d\d-\d\d";
