//! The current rows of all result tables, and their delta encoding.

use std::collections::BTreeMap;

use super::record::Row;
use super::table::Table;
use crate::error::{Error, Result};

/// Identifies a row of results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RowId {
    /// The endpoint's ID. In a table of pairs, it is the emitter's.
    pub source: u32,
    /// The row's table.
    pub table: Table,
    /// The listener's ID in a table of pairs, and otherwise 0.
    pub listener: u32,
}

/// The latest result rows of all live endpoints.
#[derive(Debug, Default)]
pub struct Results {
    rows: BTreeMap<RowId, Box<[f32]>>,
}

impl Results {
    /// Returns one value per element of [`Table::columns`].
    pub fn get(&self, id: RowId) -> Option<&[f32]> {
        self.rows.get(&id).map(|row| &**row)
    }

    /// Iterates over the rows in order of their IDs.
    pub fn iter(&self) -> impl Iterator<Item = (RowId, &[f32])> {
        self.rows.iter().map(|(id, row)| (*id, &**row))
    }

    fn get_or_insert_row(&mut self, id: RowId) -> &mut [f32] {
        self.rows.entry(id).or_insert_with(|| vec![0.0; id.table.columns().len()].into())
    }

    /// Returns a record of the changed columns, or `None` if the row is unchanged.
    pub(crate) fn set_row(&mut self, id: RowId, values: &[f32]) -> Option<Row> {
        let row = self.get_or_insert_row(id);
        let changes: Vec<(u8, u32)> = (0..)
            .zip(values.iter().map(|value| value.to_bits()))
            .filter(|&(column, bits)| row[usize::from(column)].to_bits() != bits)
            .collect();
        row.copy_from_slice(values);
        (!changes.is_empty()).then_some(Row {
            table: id.table,
            source: id.source,
            listener: id.listener,
            changes,
        })
    }

    pub(crate) fn apply_record(&mut self, record: &Row) -> Result {
        let table = record.table;
        let listener = if table.is_of_pairs() { record.listener } else { 0 };
        let row = self.get_or_insert_row(RowId { source: record.source, table, listener });
        let column_count = row.len();
        for &(column, bits) in &record.changes {
            *row.get_mut(usize::from(column)).ok_or_else(|| {
                Error::invalid_argument(format_args!(
                    "Row.changes has column {column}, and table {table:?} has {column_count} columns"
                ))
            })? = f32::from_bits(bits);
        }
        Ok(())
    }

    /// Removes every row that involves the endpoint.
    pub(crate) fn remove_endpoint(&mut self, endpoint_id: u32, is_listener: bool) {
        let first_id = RowId { source: endpoint_id, table: Table::Propagation, listener: 0 };
        while let Some((&id, _)) =
            self.rows.range(first_id..).next().filter(|(id, _)| id.source == endpoint_id)
        {
            self.rows.remove(&id);
        }
        if is_listener {
            self.rows.retain(|id, _| id.listener != endpoint_id);
        }
    }
}
