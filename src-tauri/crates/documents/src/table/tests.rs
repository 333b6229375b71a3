use super::*;
use crate::query::{Cell, Query, Rows};

fn ask(csv: &str, sql: &str) -> Result<Rows, String> {
    let query = Query { sql: sql.to_owned(), max_rows: 10, spelling: Spelling::default() };
    run(Grid::from_csv(csv).unwrap(), "my costs.csv", &query)
        .map_err(|error| error.of("It").to_string())
}

fn lines(rows: &Rows) -> Vec<String> {
    let line = |row: &Vec<Cell>| Vec::from_iter(row.iter().map(Cell::to_string)).join(" ");
    rows.rows.iter().map(line).collect()
}

#[test]
fn every_way_to_save_a_table_gives_the_same_figures() {
    for csv in [
        "Date,What,Amount\n2026-01-31,Food,-1200.10\n2026-02-01,Food,0.20\n2026-02-13,food,0.10",
        "Konto;123\nVon;Bis\n\nDate;What;Amount\r\n31.01.2026;Food;-1.200,10 €\r\n;;\r\n1.2.26;Food;0,20 €\r\n13.02.2026;FOOD;0,10 €\r\n",
        "sep=|\nDATE|WHAT|AMOUNT\n01/31/2026|Food|($1,200.10)\n02/01/2026| Food |$.20\n02/13/2026|Food|$0.10\nTotal:||-1199.80",
        "My account,,\nDate,What,Amount,\n31 Jan 2026,Food,\"1,200.10-\",\nDate,What,Amount,\n\"Feb 1, 2026\",Food,0.2,\n13/02/2026,Food,0.1,",
        "Date\tWhat\tAmount\r31/01/2026\tFood\t−1 200,10\r01/02/2026\tFood\t0,2\r13/02/2026\tFood\t0,1\r",
    ] {
        let sql = "SELECT strftime('%m', date), sum(amount) FROM data WHERE what = 'food' GROUP BY 1, what";
        let rows = ask(csv, sql).unwrap();
        assert_eq!(
            (lines(&rows), rows.rows_in),
            (vec!["01 -1200.1".into(), "02 0.3".into()], 3),
            "{csv}"
        );
        assert!(!rows.notes.concat().contains("ambiguous"), "{csv}");
    }
}

#[test]
fn what_is_guessed_or_left_out_is_named() {
    let csv = "Title\nPaid,Size,Cost,Zip\n03/04/2026,\"1,234\",5 €,01234\n05/06/2026,2,n/a,10115\n05/06/2026,2,$7,10115\nSum,3,12,";
    let rows = ask(csv, "SELECT size, cost, zip FROM 'my costs'").unwrap();
    assert_eq!(lines(&rows), ["1234 5 01234", "2  10115", "2 7 10115"]);
    let notes = rows.notes.join("\n");
    for words in [
        "Left out 1 row above the table (row 1).",
        "Left out 1 row with a total (row 6).",
        "\"Paid\" is ambiguous: 03/04/2026",
        "\"Size\" is ambiguous: 1,234 was read with a decimal point",
        "\"Cost\" has 1 value with no number, such as \"n/a\" in row 4",
        "\"Cost\" mixes $ and €",
    ] {
        assert!(notes.contains(words), "{words} is not in {notes}");
    }
}

#[test]
fn headers_may_be_missing_blank_doubled_or_years() {
    for (csv, columns, count) in [
        ("2026-01-02,Tea,3\n2026-01-03,Tea,4", "column1 column2 column3", 2),
        (",Net,Net\nA,1,2\nB,3,4", "column1 Net Net 2", 2),
        (",Net\nA,1\nB,3", "column1 Net", 2),
        ("Item,2025,2026\nRent,1,2", "Item 2025 2026", 1),
        ("Amount\n1,50\n2,25", "Amount", 2),
        ("Shop,Town\nBakery,Bath\nMill,York", "Shop Town", 2),
        ("Account,123\nOwner,Me\nDay,What,Sum\n1,Tea,2\n2,Tea,3\n3,Tea,4", "Day What Sum", 3),
    ] {
        let rows = ask(csv, "SELECT * FROM data").unwrap();
        assert_eq!((rows.columns.join(" "), rows.rows_in), (columns.to_owned(), count), "{csv}");
    }
}

#[test]
fn a_query_that_would_mislead_or_change_anything_is_refused() {
    for (sql, words) in [
        ("SELECT sum(\"Amont\") FROM data", "no such column"),
        ("SELECT SUM( note ) FROM data", "\"Note\" does not hold numbers"),
        ("SELECT * FROM bank", "\"Amount\" (number)"),
        ("DELETE FROM data", "only SELECT"),
        ("ATTACH ':memory:' AS other", "only SELECT"),
        ("VACUUM", "only SELECT"),
        ("", "could not be queried"),
        ("SELECT 1; SELECT 2", "could not be queried"),
    ] {
        let refusal = ask("Note,Amount\n12 eggs,3\ntea,4", sql).unwrap_err();
        assert!(refusal.contains(words), "{sql}: {refusal}");
    }
    let rows =
        ask("Note,Amount\neggs,3\ntea,4", "SELECT sum(amount) / count(*) FROM data").unwrap();
    assert!(rows.notes.concat().contains("drops the remainder"));
}

#[test]
fn sums_of_many_rows_are_exact_to_the_cent() {
    let cents = Vec::from_iter((0..20_000_i64).map(|row| row * 7_919 % 1_000_003 - 400_000));
    let spell = |cents: i64| {
        format!(
            "{}{}.{:02}",
            if cents < 0 { "-" } else { "" },
            cents.abs() / 100,
            cents.abs() % 100
        )
    };
    let csv = format!("A\n{}", Vec::from_iter(cents.iter().map(|it| spell(*it))).join("\n"));
    let rows = ask(&csv, "SELECT sum(a), sum(max(a, 0)) + sum(min(a, 0)) FROM data").unwrap();
    let total = Cell::Decimal(spell(cents.iter().sum()).parse().unwrap());
    assert_eq!(rows.rows, [[total.clone(), total]]);
}

#[test]
fn a_banks_footer_is_not_added_to_its_rows() {
    let rows = "Date,What,Amount\n2026-01-02,Tea,5\n2026-01-03,Total,5\n2026-01-04,Tea,5\n2026-01-05,Tea,5\n";
    for footer in [
        ",Total debits,20\n,Closing balance,80",
        "Kontostand,31.01.2026,2980",
        ",Saldo per 31.1.,80,EUR",
    ] {
        let answer = ask(&format!("{rows}{footer}"), "SELECT sum(amount) FROM data").unwrap();
        assert_eq!(lines(&answer), ["20"], "{footer}");
        assert!(answer.notes.concat().contains("Left out"), "{footer}");
    }
    assert_eq!(
        lines(&ask(&format!("{rows},Cake,1"), "SELECT sum(amount) FROM data").unwrap()),
        ["21"]
    );
}

#[test]
fn each_date_falls_in_its_own_month() {
    for dates in [
        "20260201",
        "2026-02-01T00:30:00+01:00",
        "2026-02-01 10:30:00 -0500",
        "02.01.2026,1\n02.15.2026",
        "1.2.2026",
    ] {
        let answer =
            ask(&format!("Date,N\n{dates},1"), "SELECT DISTINCT strftime('%Y-%m', date) FROM data");
        assert_eq!(lines(&answer.unwrap()), ["2026-02"], "{dates}");
    }
}

#[test]
fn a_reading_that_may_mislead_is_named() {
    for (csv, words) in [
        ("A\n26-01-15", "with its year last"),
        ("A\n150.00 CR\n20.00", "1 value marked CR"),
        ("A\n12 kg\n1 t", "takes only the digits"),
    ] {
        let notes = ask(csv, "SELECT sum(data.a) FROM data").unwrap().notes.concat();
        assert!(notes.contains(words), "{notes}");
    }
}
