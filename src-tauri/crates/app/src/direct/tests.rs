mod phrasings;

use serde_json::{Value, json};

use super::{SUGGESTIONS, understand};

#[track_caller]
fn all_mean(tool: &str, arguments: Value, requests: &[&str]) {
    let wrong: Vec<_> = requests
        .iter()
        .map(|request| (request, understand(request)))
        .filter(|(_, found)| *found != Some((tool, arguments.clone())))
        .collect();
    assert!(wrong.is_empty(), "expected {tool} {arguments}, but: {wrong:?}");
}

#[test]
fn weather() {
    all_mean(
        "get_weather",
        json!({ "city": "São Paulo" }),
        &[
            "weather in São Paulo",
            "WEATHER São Paulo!!",
            "Hey, what’s the weather like in São Paulo right now?",
            "São Paulo weather",
            "/weather São Paulo",
            "how's the weather in São Paulo, please",
            "Could you please tell me the temperature in São Paulo?",
            "is it raining in São Paulo",
            "forecast for São Paulo this week",
            "5 day forecast for São Paulo",
            "can you tell me what the weather is in São Paulo",
            "should I bring an umbrella in São Paulo",
            "check the weather for me in São Paulo in fahrenheit",
            "How hot is it in São Paulo?",
            "do I need an umbrella in São Paulo",
            "show me the weather forecast for São Paulo.",
        ],
    );
    all_mean(
        "get_weather",
        json!({ "date": "tomorrow", "city": "The Hague" }),
        &[
            "weather in The Hague tomorrow",
            "Will it rain tomorrow in The Hague?",
            "what will the weather be like in The Hague tomorrow morning",
            "tomorrow's forecast for The Hague",
        ],
    );
    all_mean(
        "get_weather",
        json!({ "date": "2027-01-02", "city": "Austin, TX" }),
        &["weather for Austin, TX on 2027-01-02", "/WEATHER Austin, TX 2027-01-02"],
    );
    all_mean(
        "get_weather",
        json!({ "date": "day after tomorrow", "city": "Friday Harbor" }),
        &["weather in Friday Harbor the day after tomorrow"],
    );
    all_mean(
        "get_weather",
        json!({ "city": "near me" }),
        &[
            "weather",
            "what's it like outside?",
            "what's the weather like?",
            "is it cold outside",
            "/weather",
        ],
    );
}

#[test]
fn places() {
    all_mean(
        "find_locations",
        json!({ "query": "coffee", "location": "Kreuzberg, Berlin" }),
        &[
            "coffee near Kreuzberg, Berlin",
            "Find me some coffee in Kreuzberg, Berlin.",
            "where can I get coffee around Kreuzberg, Berlin?",
            "coffee in Kreuzberg, Berlin",
            "/places coffee near Kreuzberg, Berlin",
            "I'm looking for coffee close to Kreuzberg, Berlin",
            "nearest coffee to Kreuzberg, Berlin",
            "search for coffee near Kreuzberg, Berlin",
        ],
    );
    all_mean(
        "find_locations",
        json!({ "query": "pharmacy", "location": "near me" }),
        &[
            "where is the nearest pharmacy?",
            "is there a pharmacy nearby",
            "/places pharmacy",
            "find a pharmacy",
        ],
    );
    all_mean(
        "find_locations",
        json!({ "open_now": true, "query": "bars", "location": "near me" }),
        &["bars open now near me", "find bars near me that are open"],
    );
}

#[test]
fn places_by_kind_name_and_distance() {
    all_mean(
        "find_locations",
        json!({ "query": "dentist", "location": "Oslo" }),
        &["dentist in Oslo"],
    );
    all_mean(
        "find_locations",
        json!({ "query": "Eiffel Tower", "location": "Eiffel Tower" }),
        &["Where is the Eiffel Tower?"],
    );
    all_mean(
        "find_locations",
        json!({ "query": "bars", "location": "Alexanderplatz", "radius_km": 2.0 }),
        &["bars within 2 km of Alexanderplatz"],
    );
}

#[test]
fn the_web() {
    for question in [
        "who wrote Hamlet",
        "how to boil an egg",
        "why is it cold in winter",
        "is coffee bad for you",
        "what time does the bank close",
        "Can I freeze rice",
    ] {
        all_mean("web_search", json!({ "query": question }), &[&format!("{question}?")]);
    }
    all_mean(
        "web_search",
        json!({ "query": "tide tables" }),
        &[
            "search for tide tables",
            "Search the web for \"tide tables\"",
            "google tide tables",
            "can you look up tide tables online?",
            "/search tide tables",
            "web search: tide tables",
            "find information about tide tables",
        ],
    );
    all_mean(
        "web_search",
        json!({ "query": "the weather in history" }),
        &["search for the weather in history"],
    );
    all_mean(
        "fetch_url",
        json!({ "url": "https://example.test/a?b=c" }),
        &[
            "https://example.test/a?b=c",
            "Read https://example.test/a?b=c.",
            "/fetch https://example.test/a?b=c",
        ],
    );
}

#[test]
fn sums_and_times() {
    all_mean(
        "calculator",
        json!({ "expression": "17% of 240" }),
        &[
            "what is 17% of 240",
            "What's 17% of 240?",
            "17% of 240 =",
            "/calc 17% of 240",
            "how much is 17% of 240!",
        ],
    );
    all_mean(
        "calculator",
        json!({ "expression": "12 * 3 + 4" }),
        &["12 times 3 plus 4", "calculate 12 x 3 + 4 please"],
    );
    all_mean(
        "calculator",
        json!({ "expression": "sqrt 144" }),
        &["what is the square root of 144"],
    );
    all_mean(
        "calculator",
        json!({ "expression": "84 / 4" }),
        &["split 84 between 4", "split £84 four ways"],
    );
    all_mean("calculator", json!({ "expression": "5!" }), &["what is 5!?", "/calc 5!"]);
    all_mean(
        "calculator",
        json!({ "expression": "5 miles to km" }),
        &["convert 5 miles into km", "5 miles to km", "how many km is 5 miles"],
    );
    all_mean("calculator", json!({ "expression": "1000 - 3.5" }), &["Subtract 3.5 from 1,000"]);
    all_mean(
        "current_time",
        json!({ "timezone": "Tokyo" }),
        &[
            "time in Tokyo",
            "What time is it in Tokyo right now?",
            "Tokyo time",
            "what's the current time in Tokyo",
            "/time Tokyo",
        ],
    );
    all_mean(
        "current_time",
        json!({}),
        &["what time is it", "What's today's date?", "what day is it today", "/time"],
    );
}

#[test]
fn files() {
    let notes = |more: Value| {
        let mut arguments = json!({ "path": ".", "filename": "notes.md" });
        arguments.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        arguments
    };
    all_mean(
        "create_file",
        notes(json!({ "extension": "md", "content": "hello" })),
        &[
            "create file notes.md with hello",
            "Please make a new file called notes.md containing \"hello\"",
            "write hello to notes.md.",
            "/create notes.md hello",
            "create notes.md: hello",
            "create a file named notes.md with the text hello",
        ],
    );
    all_mean(
        "create_file",
        notes(json!({ "extension": "md", "content": "The weather in Oslo,\n  please. It’s 5!" })),
        &["create notes.md with The weather in Oslo,\n  please. It’s 5!"],
    );
    all_mean(
        "create_file",
        json!({ "path": "docs/b", "filename": "my list", "extension": "txt" }),
        &["create an empty file \"b/my list\" in the docs folder"],
    );
    all_mean(
        "edit_file",
        notes(json!({ "content": "bye" })),
        &[
            "overwrite notes.md with bye",
            "clear notes.md and write bye",
            "replace the contents of notes.md with bye",
            "/edit notes.md bye",
        ],
    );
    all_mean(
        "append_to_file",
        notes(json!({ "text": "eggs" })),
        &[
            "add eggs to notes.md",
            "update notes.md with eggs",
            "put eggs in notes.md",
            "Can you add to notes.md: eggs?",
        ],
    );
    all_mean(
        "replace_in_file",
        notes(json!({ "old_text": "a b", "new_text": "c" })),
        &["replace \"a b\" with c in notes.md", "in notes.md, change a b to c"],
    );
    all_mean(
        "read_file",
        notes(json!({})),
        &[
            "read notes.md",
            "Show me the contents of notes.md",
            "what's in notes.md?",
            "what does notes.md say",
            "open file notes.md",
            "/read notes.md",
        ],
    );
    all_mean(
        "delete_file",
        notes(json!({})),
        &[
            "delete notes.md",
            "Remove the file notes.md, thanks!",
            "get rid of my notes.md file",
            "/delete notes.md",
        ],
    );
    all_mean(
        "create_file",
        json!({ "path": ".", "filename": "ideas", "extension": "md", "content": "Don’t" }),
        &["create a markdown file named ideas with Don’t"],
    );
    all_mean(
        "read_file",
        json!({ "path": ".", "filename": "notes" }),
        &["read notes", "read the notes file"],
    );
    all_mean(
        "list_files",
        json!({}),
        &[
            "list files",
            "show me all my files",
            "what files do I have?",
            "ls",
            "what's in my workspace",
            "/files",
        ],
    );
    all_mean(
        "list_files",
        json!({ "path": "docs" }),
        &["list the files in docs", "what is in the docs folder", "/files docs"],
    );
    all_mean(
        "search_files",
        json!({ "query": "milk" }),
        &[
            "search my files for milk",
            "find milk in my notes",
            "which files mention milk?",
            "/find milk",
        ],
    );
}

#[test]
fn what_is_not_a_plain_request_is_not_guessed_at() {
    for request in [
        "hello",
        "write a poem about rain",
        "tell me a joke",
        "I live in Oslo",
        "delete everything",
        "once upon a time",
        "weather in Paris on December 30",
        "change notes.md to old.md",
        "replace notes.md with old.md",
        "edit notes.md with bye",
        "update the file notes.md to say bye",
        "set notes.md to bye",
        "remove bread from shopping.txt",
        "summarise notes.md",
        "how are you?",
        "/help",
        "/edit",
        "?",
        "e",
    ] {
        assert_eq!(understand(request), None, "{request}");
    }
}

#[test]
fn every_suggestion_runs_its_tool() {
    for suggestion in SUGGESTIONS {
        assert_eq!(understand(suggestion.text).unwrap().0, suggestion.tool);
    }
}

#[test]
fn fuzzed_requests_mean_a_built_in_tool_or_nothing() {
    let mut samples = Vec::from_iter(SUGGESTIONS.iter().map(|suggestion| suggestion.text));
    samples.extend([
        "Hey, will it rain in Austin, TX the day after tomorrow, please?",
        "5 day forecast for Oslo on 2027-01-02",
        "find the 3 nearest open pharmacies within 2.5 miles of Baker Street",
        "convert 5 km to miles",
        "what is the square root of 2 times 3 plus 1,000",
        "create a file called \"my notes.txt\" in docs/old with the content 'hi'",
        "replace 'a' with 'b' in ~/notes.md",
        "delete the file a.tar.gz from folder x",
        "search my files for tide",
        "read https://example.com/a?b=c",
        "/places tea near Kyoto",
        "/edit notes.md new text",
        "/time",
    ]);
    let tools =
        ["get_weather", "find_locations", "web_search", "fetch_url", "calculator", "current_time"];
    errand_testkit::fuzz(&samples, |request, _| {
        if let Some((tool, arguments)) = understand(request) {
            assert!((tools.contains(&tool) || tool.contains("_file")) && arguments.is_object());
        }
    });
}

#[test]
fn no_file_is_changed_on_words_that_only_describe_a_change() {
    for request in [
        "update the contents of shopping.txt with eggs",
        "update the text in notes.md to include the meeting time",
        "rewrite notes.md to be more formal",
        "rewrite notes.md with better grammar",
        "change everything in notes.md to French",
        "reset todo.txt to how it was yesterday",
        "replace shopping.txt with the backup",
        "edit notes.md so it only contains the lines about Bob",
        "delete todo.txt. I mean the first line only",
        "can I delete old.txt?",
        "add up the numbers in shopping.txt",
        "shopping.txt needs sorting",
        "update shopping.txt with milk removed",
        "add eggs to shopping.txt and call Bob to todo.txt",
    ] {
        assert_eq!(understand(request), None, "{request}");
    }
    let arguments = json!({ "path": ".", "filename": "a.txt", "content": "the end" });
    all_mean(
        "edit_file",
        arguments,
        &["change the text in a.txt to \"the end\"", "overwrite a.txt with: the end"],
    );
}

#[test]
fn what_is_private_goes_to_no_search_unasked() {
    for request in [
        "my password is hunter2, is that strong?",
        "remember that my PIN is 4821, ok?",
        "I know Sarah is pregnant, don't tell anyone",
        "can you text Maria that I'm late?",
        "should I tell my boss about the diagnosis",
        "what did I write about the divorce",
        "search my email for the invoice",
        "email john@acme.com that I quit",
    ] {
        assert_eq!(understand(request), None, "{request}");
    }
    assert_eq!(understand("how do I reset my router").unwrap().0, "web_search");
}

#[test]
fn a_sum_takes_in_every_number_or_is_not_made() {
    let sum = |request| understand(request).filter(|(tool, _)| *tool == "calculator");
    for (request, expression) in [
        ("what is 15% of 2 million", "15% of 2000000"),
        ("split 1.2k between 4", "1200 / 4"),
        ("convert twenty five miles to km", "25 miles to km"),
    ] {
        assert_eq!(sum(request).unwrap().1["expression"], expression);
    }
    for request in [
        "split 84 between 4 after 10% discount",
        "average of -5, 3 and 8",
        "what's half of -8",
        "sum of 1 to 100",
        "add 1,5 and 2,5",
        "double 12 and add a dozen",
        "what's 20% off 50 twice",
        "convert 5 miles to km and add 3",
        "how many seconds in 2 hours 30 minutes 15 seconds",
        "120 including 20% vat, how much is the vat",
        "price was 80 after 20% off, what was the original",
    ] {
        assert_eq!(sum(request), None, "{request}");
    }
}

#[test]
fn the_weather_is_for_the_town_and_day_that_were_named_or_for_none() {
    let weather = |request: &str| understand(request).filter(|(tool, _)| *tool == "get_weather");
    for city in ["portland me", "nice", "hot springs"] {
        assert_eq!(weather(&format!("weather in {city}")).unwrap().1["city"], city);
    }
    assert_eq!(weather("I'm in Leeds, what's the weather in York").unwrap().1["city"], "York");
    for request in
        ["weather in Rome in two weeks", "weather in Oslo last week", "weather in Paris and London"]
    {
        assert_eq!(weather(request), None, "{request}");
    }
}
