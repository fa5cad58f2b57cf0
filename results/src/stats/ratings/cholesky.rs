//! The linear algebra of the ratings. A library for it would take much longer to compile.

use std::iter::zip;

/// The lower half of a square matrix, by columns. Each column starts at the diagonal.
pub struct LowerTriangle(Vec<Vec<f64>>);

impl LowerTriangle {
    pub fn from_diagonal(diagonal: &[f64]) -> Self {
        let column = |index: usize| {
            let mut column = vec![0.0; diagonal.len() - index];
            column[0] = diagonal[index];
            column
        };
        Self((0..diagonal.len()).map(column).collect())
    }

    pub fn add(&mut self, row: usize, column: usize, amount: f64) {
        self.0[column][row - column] += amount;
    }
}

/// A matrix H, kept as the lower triangular matrix L for which H = LLᵀ.
pub struct Cholesky {
    /// As in [`LowerTriangle`].
    columns: Vec<Vec<f64>>,
}

impl Cholesky {
    /// H must be symmetric and positive definite.
    pub fn new(LowerTriangle(matrix): LowerTriangle) -> Self {
        let mut columns: Vec<Vec<f64>> = Vec::with_capacity(matrix.len());
        for mut column in matrix {
            for earlier in &columns {
                let same_rows = &earlier[earlier.len() - column.len()..];
                subtract_multiple(&mut column, same_rows[0], same_rows);
            }
            let diagonal = column[0].sqrt();
            column.iter_mut().for_each(|entry| *entry /= diagonal);
            columns.push(column);
        }
        Self { columns }
    }

    /// H⁻¹ times this vector.
    pub fn solve(&self, mut vector: Vec<f64>) -> Vec<f64> {
        solve_lower(&self.columns, &mut vector);
        for (index, column) in self.columns.iter().enumerate().rev() {
            vector[index] = (vector[index] - dot(&column[1..], &vector[index + 1..])) / column[0];
        }
        vector
    }

    /// H⁻¹ = L⁻ᵀL⁻¹, so its diagonal is the squared lengths of the columns of L⁻¹.
    pub fn inverse_diagonal(&self) -> impl Iterator<Item = f64> {
        (0..self.columns.len()).map(|index| {
            // L⁻¹ is 0 above its diagonal, so those rows are left out.
            let mut column = vec![0.0; self.columns.len() - index];
            column[0] = 1.0;
            solve_lower(&self.columns[index..], &mut column);
            dot(&column, &column)
        })
    }
}

/// Multiplies the vector by the inverse of the lower triangular matrix that has these columns.
fn solve_lower(columns: &[Vec<f64>], vector: &mut [f64]) {
    for (index, column) in columns.iter().enumerate() {
        let solved = vector[index] / column[0];
        vector[index] = solved;
        subtract_multiple(&mut vector[index + 1..], solved, &column[1..]);
    }
}

/// Nearly all the time is spent in this loop, which the compiler turns into vector instructions.
fn subtract_multiple(target: &mut [f64], factor: f64, source: &[f64]) {
    for (target, source) in zip(target, source) {
        *target -= factor * source;
    }
}

fn dot(one: &[f64], other: &[f64]) -> f64 {
    zip(one, other).map(|(one, other)| one * other).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_solves_and_inverts_a_matrix_that_was_worked_by_hand() {
        // L has the rows [2], [1, 4] and [-1, 2, 1], so L⁻¹ has [1/2], [-1/8, 1/4] and [3/4, -1/2, 1].
        let mut matrix = LowerTriangle::from_diagonal(&[4.0, 17.0, 6.0]);
        for (row, column, entry) in [(1, 0, 2.0), (2, 0, -2.0), (2, 1, 7.0)] {
            matrix.add(row, column, entry);
        }
        let factor = Cholesky::new(matrix);
        assert_eq!(factor.solve(vec![2.0, 57.0, 30.0]), [1.0, 2.0, 3.0]);
        assert_eq!(factor.inverse_diagonal().collect::<Vec<_>>(), [53.0 / 64.0, 5.0 / 16.0, 1.0]);
    }
}
