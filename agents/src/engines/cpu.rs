//! Chooses at run time between instructions that every processor has, and those of x86-64 since 2013.
//!
//! A hot function is generic over [`Cpu`] and wraps its body in [`Cpu::run`], so it is compiled once for each.

pub(crate) trait Cpu: Copy + Send + Sync + 'static {
    /// Calls `body`, compiled for this processor. Only what is inlined gains, so mark it `#[inline(always)]`.
    fn run<T>(self, body: impl FnOnce() -> T) -> T;
}

#[derive(Clone, Copy)]
pub(crate) struct Portable;

impl Cpu for Portable {
    #[inline(always)]
    fn run<T>(self, body: impl FnOnce() -> T) -> T {
        body()
    }
}

/// Proof that the processor has AVX2 and the bit instructions that came with it.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy)]
pub(crate) struct Avx2(());

#[cfg(target_arch = "x86_64")]
impl Avx2 {
    pub fn detect() -> Option<Self> {
        use std::is_x86_feature_detected as has;
        (has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt")).then_some(Self(()))
    }
}

#[cfg(target_arch = "x86_64")]
impl Cpu for Avx2 {
    #[inline(always)]
    #[expect(unsafe_code, reason = "vector instructions")]
    fn run<T>(self, body: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn with_features<T>(body: impl FnOnce() -> T) -> T {
            body()
        }
        // SAFETY: only `detect` makes an `Avx2`, and it has found these features.
        unsafe { with_features(body) }
    }
}

/// Evaluates `$body` with `$cpu` bound to the best [`Cpu`] that this machine has.
macro_rules! with_best_cpu {
    ($cpu:ident => $body:expr) => {
        'chosen: {
            #[cfg(target_arch = "x86_64")]
            if let Some($cpu) = $crate::engines::cpu::Avx2::detect() {
                break 'chosen $body;
            }
            let $cpu = $crate::engines::cpu::Portable;
            break 'chosen $body;
        }
    };
}
pub(crate) use with_best_cpu;

/// Asks for this to be brought into the cache, while other work goes on.
#[inline(always)]
#[cfg_attr(target_arch = "x86_64", expect(unsafe_code, reason = "a vector instruction"))]
pub(crate) fn prefetch<T>(_item: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it changes nothing.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(_item).cast());
    }
}
