//! Parses emitters from CSV: columns headed x, y, z and optionally name, or three columns with no header.

use anyhow::{Context, Result, bail, ensure};
use csv::{ReaderBuilder, StringRecord, Trim};

use crate::files;

/// An emitter's name, if it has one, and its position.
type EmitterRow = (Option<String>, [f64; 3]);

struct Layout {
    first_data_row: usize,
    column_count: usize,
    axis_columns: [usize; 3],
    name_column: Option<usize>,
}

pub fn parse_emitter_csv(text: &str) -> Result<Vec<EmitterRow>> {
    for delimiter in [b',', b';', b'\t'] {
        let mut builder = ReaderBuilder::new();
        builder.delimiter(delimiter).has_headers(false).flexible(true).trim(Trim::All);
        let mut rows = builder.from_reader(text.as_bytes()).into_records().collect::<Result<Vec<_>, _>>()?;
        rows.retain(|row| row.iter().any(|cell| !cell.is_empty()));
        let Some(layout) = detect_layout(&rows) else { continue };
        ensure!(layout.first_data_row < rows.len(), "there are no rows under the header");
        return rows[layout.first_data_row..]
            .iter()
            .map(|row| parse_row(row, get_line_number(text, row), &layout))
            .collect();
    }
    bail!("expected columns headed x, y and z, or three numbers on each line")
}

fn detect_layout(rows: &[StringRecord]) -> Option<Layout> {
    let header_layout = rows.iter().enumerate().find_map(|(index, row)| {
        let find_column = |name: &str| row.iter().position(|cell| cell.eq_ignore_ascii_case(name));
        Some(Layout {
            first_data_row: index + 1,
            column_count: row.len(),
            axis_columns: [find_column("x")?, find_column("y")?, find_column("z")?],
            name_column: find_column("name"),
        })
    });
    let is_headerless =
        rows.first().is_some_and(|row| row.len() == 3 && row.iter().all(|cell| parse_number(cell).is_ok()));
    let headerless_layout =
        Layout { first_data_row: 0, column_count: 3, axis_columns: [0, 1, 2], name_column: None };
    header_layout.or(is_headerless.then_some(headerless_layout))
}

/// The parser's position precedes blank lines, and the LF of the previous row's CRLF.
fn get_line_number(text: &str, row: &StringRecord) -> usize {
    let Some(position) = row.position() else { return 0 };
    let line_breaks =
        text.as_bytes()[position.byte() as usize..].iter().take_while(|byte| b"\r\n".contains(byte));
    position.line() as usize + line_breaks.filter(|&&byte| byte == b'\n').count()
}

fn parse_row(row: &StringRecord, line: usize, layout: &Layout) -> Result<EmitterRow> {
    let column_count = layout.column_count;
    ensure!(
        row.iter().skip(column_count).all(str::is_empty),
        "line {line} has more than {column_count} columns"
    );
    let name = layout.name_column.and_then(|column| row.get(column)).unwrap_or_default();
    ensure!(
        !files::has_decoding_error(name),
        "line {line}: the name {name:?} is not UTF-8: {} (in Excel, choose \"CSV UTF-8\")",
        files::ENCODING_ADVICE
    );
    let [x, y, z] = layout.axis_columns.map(|column| {
        let cell = row.get(column).unwrap_or_default();
        parse_number(cell).with_context(|| format!("line {line}, column {}", column + 1))
    });
    Ok(((!name.is_empty()).then(|| name.to_owned()), [x?, y?, z?]))
}

/// Accepts a decimal comma, unless it could equally be a thousands separator.
fn parse_number(cell: &str) -> Result<f64> {
    let is_ambiguous = cell.split_once(',').is_some_and(|(integer, fraction)| {
        let digits = integer.trim_start_matches(['-', '+', '−']);
        fraction.len() == 3 && (1..=3).contains(&digits.len()) && !digits.starts_with('0')
    });
    ensure!(!is_ambiguous, "{cell:?} has a comma that could mean two things: write decimals with a point");
    let value = cell.replace(',', ".").replace('−', "-").parse().ok().filter(|value: &f64| value.is_finite());
    value.with_context(|| format!("{cell:?} is not a number"))
}
