//! Columns of text for the terminal.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

/// The first `text_column_count` columns are aligned left, and the rest right.
pub fn print_table(rows: &[Vec<String>], text_column_count: usize) -> io::Result<()> {
    let width = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    let mut output = io::BufWriter::new(io::stdout().lock());
    for row in rows {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| {
            let cell = cell.replace(char::is_control, " ");
            let padding = " ".repeat(width.saturating_sub(cell.width()));
            if column < text_column_count { cell + &padding } else { padding + &cell }
        });
        writeln!(output, "{}", cells.collect::<Vec<_>>().join("  ").trim_end())?;
    }
    output.flush()
}

/// Rounds `value` to `decimals` digits. A negative zero is printed without its sign.
pub fn format_number(value: f32, decimals: usize) -> String {
    let scale = 10_f32.powi(decimals as i32);
    format!("{:.decimals$}", (value * scale).round() / scale + 0.0)
}

pub fn format_bands(values: [f32; 3], decimals: usize) -> String {
    values.map(|value| format_number(value, decimals)).join("/")
}

/// Clamps at -120 dB, the library's maximum attenuation.
pub fn amplitude_to_decibels(amplitude: f32) -> f32 {
    (20.0 * amplitude.log10()).max(-120.0)
}
