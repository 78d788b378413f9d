//! The exact product of unsigned input bytes and signed weight bytes.
//!
//! `rten-gemm` has kernels for each kind of processor. It first copies the inputs into panels,
//! though, which the blocked product of `dense` does not, so that is taken where it has AVX-512.
#![cfg_attr(not(target_arch = "x86_64"), allow(unused, reason = "only x86 has AVX-512"))]

use fearless_simd::{Level, i32x16, prelude::*};
use protmetric_dense::{
    Aligned,
    product::{Columns, Term},
};
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_tensor::NdTensorView;

type Executor = GemmExecutor<u8, i8, i32>;

/// Weights, packed for one of the two products.
pub(super) enum Weights {
    Library(PackedBMatrix<i8>),
    Avx512(Columns<Bytes>),
}

impl Weights {
    /// Packs a row of bytes for each output.
    pub fn new(level: Level, bytes: &[u8], [outputs, inputs]: [usize; 2]) -> Self {
        #[cfg(target_arch = "x86_64")]
        if level.as_avx512().is_some() {
            let (mut columns, cells) = (Columns::default(), cells(bytes, inputs));
            columns.pack(outputs, inputs / 4, cells);
            return Self::Avx512(columns);
        }
        let rows = NdTensorView::from_data([outputs, inputs], bytemuck::cast_slice(bytes));
        Self::Library(Executor::new().prepack_b(rows.transposed()))
    }

    /// A row of sums for each token's row of bytes. It may end in padding.
    pub fn multiply<'a>(
        &self,
        level: Level,
        bytes: &[u8],
        [tokens, inputs, outputs]: [usize; 3],
        sums: &'a mut Aligned<i32>,
    ) -> std::slice::ChunksExact<'a, i32> {
        let length = match self {
            Self::Avx512(columns) => {
                columns.multiply(level, (tokens, cells(bytes, inputs)), 0..outputs, sums)
            }
            Self::Library(weights) => {
                let rows = GemmInputA::Unpacked(NdTensorView::from_data([tokens, inputs], bytes));
                Executor::new()
                    .gemm(
                        sums.reuse(tokens * outputs),
                        rows,
                        GemmInputB::Packed(weights),
                        GemmOptions::default(),
                    )
                    .expect("the shapes were checked on loading");
                outputs
            }
        };
        sums.chunks_exact(length)
    }
}

/// Each row of some aligned bytes, four to a cell.
fn cells<'a>(bytes: &'a [u8], width: usize) -> impl Fn(usize) -> &'a [i32] {
    move |row| bytemuck::cast_slice(&bytes[row * width..][..width])
}

/// The terms of a dot product of bytes, with four to a cell.
pub(super) struct Bytes;

impl Term for Bytes {
    type Cell = i32;
    type Line = [i32; 16];
    type Lanes<S: Simd> = i32x16<S>;

    #[inline(always)]
    fn load<S: Simd>(simd: S, line: &[i32; 16]) -> i32x16<S> {
        (*line).simd_into(simd)
    }

    #[inline(always)]
    fn store<S: Simd>(lanes: i32x16<S>) -> [i32; 16] {
        lanes.into()
    }

    #[inline(always)]
    fn add<S: Simd>(simd: S, sums: i32x16<S>, x: i32, y: i32x16<S>) -> i32x16<S> {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx512) = simd.level().as_avx512() {
            use std::arch::x86_64::{_mm512_dpbusd_epi32, _mm512_set1_epi32};
            fearless_simd::kernel!(
                #[inline(always)]
                fn add(avx512: Avx512, sums: [i32; 16], x: i32, y: [i32; 16]) -> [i32; 16] {
                    let (sums, y) = (i32x16::simd_from(avx512, sums), i32x16::simd_from(avx512, y));
                    i32x16::simd_from(
                        avx512,
                        _mm512_dpbusd_epi32(sums.into(), _mm512_set1_epi32(x), y.into()),
                    )
                    .into()
                }
            );
            return add(avx512, sums.into(), x, y.into()).simd_into(simd);
        }
        (0..4).fold(sums, |sums, byte| {
            sums + ((y << (24 - 8 * byte)) >> 24) * (x >> (8 * byte) & 0xff)
        })
    }
}
