//! The compiled part of the Python package `board_arena_gym`. Its types are in `_native.pyi`.

mod action;
mod batch;
mod encoding;
mod engines;
mod interrupt;
mod position;
mod state;
mod values;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use arena_games::GameKind;
    use pyo3::prelude::*;
    use pyo3::types::PyTuple;

    #[pymodule_export]
    use crate::batch::Batch;
    #[pymodule_export]
    use crate::engines::{BuiltIn, Openings, solve};
    #[pymodule_export]
    use crate::position::{Position, restore};

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.add("GAMES", PyTuple::new(module.py(), GameKind::ALL.iter().map(|kind| kind.name()))?)
    }
}
