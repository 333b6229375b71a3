//! Arithmetic with exact fractions and units.

use std::fmt;
use std::time::{Duration, Instant};

use errand_platform::pattern;
use errand_problem::{Problem, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

const MAX_EXPRESSION_CHARS: usize = 1_000;
const MAX_RESULT_CHARS: usize = 10_000;
const TIME_LIMIT: Duration = Duration::from_secs(2);
/// Enough for the deepest nesting that fits in an expression.
const STACK_BYTES: usize = 256 << 20;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Arguments {
    /// Such as 17% of 240, or 5 miles in km
    expression: Option<String>,
    operation: Option<Operation>,
    a: Option<f64>,
    b: Option<f64>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct Calculation {
    pub expression: String,
    /// In full, with its unit if it has one.
    pub result: String,
    /// The result as a number, if it is a plain one.
    pub value: Option<f64>,
    pub is_rounded: bool,
}

impl fmt::Display for Calculation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.result)
    }
}

pub(super) fn calculate(arguments: Arguments) -> Result<Calculation> {
    let expression = match arguments {
        Arguments { expression: Some(expression), .. } if !expression.trim().is_empty() => {
            expression.trim().trim_end_matches(['=', ' ']).to_owned()
        }
        Arguments { operation: Some(operation), a: Some(a), b: Some(b), .. } => {
            let sign = match operation {
                Operation::Add => '+',
                Operation::Subtract => '-',
                Operation::Multiply => '*',
                Operation::Divide => '/',
            };
            format!("{a} {sign} {b}")
        }
        _ => {
            return Err(Problem::invalid(
                "There is nothing to calculate.",
                "Give `expression`, or `operation` with `a` and `b`.",
            ));
        }
    };
    let plain = everyday(&expression)?;
    let mut answer = evaluate(&plain)?;
    // Ten decimal places, the default, say little of a very small number.
    if answer.starts_with("approx. 0") || answer.starts_with("approx. -0") {
        answer = evaluate(&format!("({plain}) to 12 sf"))?;
    }
    let result = answer.trim_start_matches("approx. ").to_owned();
    let value = result.parse().ok().filter(|value: &f64| value.is_finite());
    Ok(Calculation { expression, value, is_rounded: result != answer, result })
}

/// Rewrites what people mean one way and the calculator would read another, or refuses it if that is unclear.
fn everyday(expression: &str) -> Result<String> {
    if pattern!(r"\d,(?:\d{1,2}\b|\d{4})|\.\d+,\d|\b0,\d").is_match(expression) {
        return Err(Problem::invalid(
            "A comma can only separate thousands.",
            "Write decimals with a point, as in 3.14.",
        ));
    }
    if pattern!(r"\b\d{4}-\d\d-\d\d\b").is_match(expression) {
        return Err(Problem::invalid(
            "The calculator doesn't work with dates.",
            "For a subtraction, put spaces around its signs.",
        ));
    }
    let sum = expression.replace(['$', '€', '£'], "");
    let sum = pattern!(r"^([\d.]+%)\s+off\s+(?:of\s+)?(.+)$").replace(&sum, "$2 - $1");
    Ok(pattern!(r"^([^%]*[\d)])\s*([-+])\s*([\d.]+)\s*%$")
        .replace(&sum, "($1) * (100 $2 $3) / 100")
        .into_owned())
}

fn evaluate(expression: &str) -> Result<String> {
    let refuse = |cause: &str| {
        Problem::invalid(
            format!("That can't be calculated: {cause}."),
            "Check the expression; it may look like (2 + 3) * sqrt(16).",
        )
    };
    if expression.chars().count() > MAX_EXPRESSION_CHARS {
        return Err(refuse(&format!("it is longer than {MAX_EXPRESSION_CHARS} characters")));
    }
    // These define functions, with which an expression could recurse until the stack overflows.
    if let Some(symbol) = expression.chars().find(|c| matches!(c, '\\' | 'λ' | ':' | '=' | ';')) {
        return Err(refuse(&format!("`{symbol}` is not an operator")));
    }
    let deadline = Deadline(Instant::now() + TIME_LIMIT);
    let work = || {
        fend_core::evaluate_with_interrupt(expression, &mut fend_core::Context::new(), &deadline)
            .map(|result| result.get_main_result().to_owned())
    };
    let outcome = std::thread::scope(|scope| {
        std::thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, work)
            .map(|thread| thread.join())
    });
    match outcome.map_err(Problem::internal)? {
        Ok(Ok(answer)) if answer.len() > MAX_RESULT_CHARS => Err(refuse("the result is too large")),
        Ok(Ok(answer)) => Ok(answer),
        Ok(Err(_)) if fend_core::Interrupt::should_interrupt(&deadline) => {
            Err(refuse("the result is too large"))
        }
        Ok(Err(cause)) => Err(refuse(&cause)),
        Err(_) => Err(refuse("it is beyond this calculator")),
    }
}

struct Deadline(Instant);

impl fend_core::Interrupt for Deadline {
    fn should_interrupt(&self) -> bool {
        Instant::now() > self.0
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn result(arguments: Value) -> Result<String> {
        calculate(serde_json::from_value(arguments).unwrap()).map(|calculation| calculation.result)
    }

    #[test]
    fn calculates_exactly() {
        for (expression, expected) in [
            ("0.1 + 0.2", "0.3"),
            ("(2 + 3) * sqrt(16) =", "20"),
            ("17% of 240", "40.8"),
            ("10 % 3", "1"),
            ("240 + 17%", "280.8"),
            ("20% off $50", "40"),
            ("2**64", "18446744073709551616"),
            ("-2^2", "-4"),
            ("1,200 × 3 ÷ 4", "900"),
            ("1 / 3e12", "0.000000000000333333333333"),
            ("5 miles in km", "8.04672 km"),
        ] {
            assert_eq!(
                result(json!({ "expression": expression })).unwrap(),
                expected,
                "{expression}"
            );
        }
        assert_eq!(result(json!({ "operation": "subtract", "a": 2, "b": -3.5 })).unwrap(), "5.5");
    }

    #[test]
    fn refuses_what_has_no_answer() {
        assert!(
            result(json!({ "operation": "divide", "a": 1, "b": 0 }))
                .unwrap_err()
                .message
                .contains("division by zero")
        );
        assert!(result(json!({ "operation": "add", "a": 1 })).unwrap_err().fix.contains("`b`"));
        for expression in [
            "2 +",
            "3,14 * 2",
            "1.000,500 + 1",
            "2026-12-25 - 2026-01-01",
            "9^9^9",
            r"(\x.x x)(\x.x x)",
            &"1+".repeat(600),
        ] {
            assert!(result(json!({ "expression": expression })).is_err(), "{expression}");
        }
    }

    #[test]
    fn the_deepest_nesting_fits_the_stack() {
        assert_eq!(
            result(json!({ "expression": format!("{}1{}", "(".repeat(499), ")".repeat(499)) }))
                .unwrap(),
            "1"
        );
    }
}
