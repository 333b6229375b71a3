//! The tools. All but `echo` and `add` answer with made-up samples, and say so.

use rmcp::handler::server::wrapper::Parameters;
use rmcp::{ServerHandler, tool, tool_handler, tool_router};
use schemars::JsonSchema;
use serde::Deserialize;

const RECIPES: &[(&str, &str)] = &[
    ("pancakes", "Whisk 200 g flour, 2 eggs and 300 ml milk. Fry a ladle at a time."),
    ("tomato soup", "Soften an onion, add 800 g tomatoes, simmer for 20 minutes and blend."),
    ("omelette", "Beat 3 eggs with salt, cook in butter over a low heat and fold."),
];
const TIPS: &[(&str, &str)] = &[
    ("sleep", "Get up at the same time every day."),
    ("exercise", "A brisk half-hour walk counts."),
    ("nutrition", "Fill half of your plate with vegetables."),
];
const NEWS: &[(&str, &str)] = &[
    ("general", "Town library extends its evening hours."),
    ("technology", "Ferry timetable now available as open data."),
    ("sports", "Rowing club wins the autumn regatta."),
];

#[derive(Clone)]
pub(crate) struct Demo;

#[derive(Deserialize, JsonSchema)]
struct Echo {
    message: String,
    /// By default `Echo: `.
    prefix: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Add {
    a: f64,
    b: f64,
}

#[derive(Deserialize, JsonSchema)]
struct Recipe {
    dish: String,
}

#[derive(Deserialize, JsonSchema)]
struct HealthTip {
    category: String,
}

#[derive(Deserialize, JsonSchema)]
struct Weather {
    location: String,
}

#[derive(Deserialize, JsonSchema)]
struct News {
    /// By default `general`.
    category: Option<String>,
}

#[tool_router]
impl Demo {
    #[tool(description = "Repeat a message after a prefix.", annotations(read_only_hint = true))]
    fn echo(&self, Parameters(Echo { message, prefix }): Parameters<Echo>) -> String {
        format!("{}{message}", prefix.as_deref().unwrap_or("Echo: "))
    }

    #[tool(description = "Add two numbers.", annotations(read_only_hint = true))]
    fn add(&self, Parameters(Add { a, b }): Parameters<Add>) -> String {
        (a + b).to_string()
    }

    #[tool(description = "Get a sample recipe.", annotations(read_only_hint = true))]
    fn recipe(&self, Parameters(Recipe { dish }): Parameters<Recipe>) -> String {
        sample(RECIPES, &dish)
    }

    #[tool(description = "Get a sample health tip.", annotations(read_only_hint = true))]
    fn health_tip(&self, Parameters(HealthTip { category }): Parameters<HealthTip>) -> String {
        sample(TIPS, &category)
    }

    #[tool(
        description = "Get sample weather, which is the same everywhere.",
        annotations(read_only_hint = true)
    )]
    fn get_weather(&self, Parameters(Weather { location }): Parameters<Weather>) -> String {
        format!("Sample data: it is 18°C and partly cloudy in {location}.")
    }

    #[tool(description = "Get a sample headline.", annotations(read_only_hint = true))]
    fn get_news(&self, Parameters(News { category }): Parameters<News>) -> String {
        sample(NEWS, category.as_deref().unwrap_or("general"))
    }
}

#[tool_handler]
impl ServerHandler for Demo {}

fn sample(samples: &[(&str, &str)], wanted: &str) -> String {
    match samples.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted.trim())) {
        Some((_, text)) => format!("Sample data: {text}"),
        None => format!(
            "There is no sample for {wanted}. Try {}.",
            samples.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ")
        ),
    }
}
