//! Ceilings on what a file may ask for, each checked before the memory is allocated.
//! `docs/scenes.md` lists them.

use std::sync::atomic::{AtomicU64, Ordering};

use super::error::{Fault, Result};

const MIB: u64 = 1 << 20;

/// The most of something that a file may hold.
#[derive(Clone, Copy)]
pub struct Limit {
    pub most: u64,
    unit: &'static str,
}

pub const LIST_ENTRIES: Limit = Limit { most: 2_000_000, unit: "nodes, meshes or other entries in one list" };
pub const DEPTH: Limit = Limit { most: 1_000, unit: "levels of nested nodes" };
pub const INSTANCES: Limit = Limit { most: 10_000_000, unit: "instances" };
pub const TRIANGLES: Limit = Limit { most: 4_000_000_000, unit: "triangles, instances counted" };
pub const IMAGE_SIDE: Limit = Limit { most: 32_768, unit: "pixels on a side" };
pub const IMAGE_PIXELS: Limit = Limit { most: 16_384 * 16_384, unit: "pixels" };
const FILE_MIB: Limit = Limit { most: 8_192, unit: "MiB of files" };
const TEXTURE_MIB: Limit = Limit { most: 8_192, unit: "MiB of decoded textures" };
const GEOMETRY_MIB: Limit = Limit { most: 8_192, unit: "MiB of decoded geometry and animation" };

/// Longer names are cut, since every node that draws a mesh may repeat the mesh's name.
pub const NAME_CHARACTERS: usize = 256;

/// Further warnings are only counted.
pub const WARNINGS: usize = 100;

/// Geometry may decode to this much plus [`MAX_EXPANSION`] times the bytes read, so that a few
/// bytes which claim gigabytes are refused at once.
const GEOMETRY_ALLOWANCE: u64 = 512 * MIB;
const MAX_EXPANSION: u64 = 256;

impl Limit {
    pub fn check(self, amount: u64) -> Result<()> {
        if amount <= self.most { Ok(()) } else { Err(Fault::Limit { limit: self.most, unit: self.unit }) }
    }
}

/// Running totals of the bytes that one load has asked for, from any thread.
#[derive(Default)]
pub struct Budget {
    files: AtomicU64,
    geometry: AtomicU64,
    textures: AtomicU64,
}

impl Budget {
    pub fn spend_on_file(&self, bytes: u64) -> Result<()> {
        spend(&self.files, bytes, FILE_MIB)
    }

    pub fn spend_on_texture(&self, width: u32, height: u32) -> Result<()> {
        spend(&self.textures, (u64::from(width) * u64::from(height)).saturating_mul(4), TEXTURE_MIB)
    }

    /// Accounts for `count` values of type `T`.
    pub fn spend_on_geometry<T>(&self, count: usize) -> Result<()> {
        spend(&self.geometry, (count as u64).saturating_mul(size_of::<T>() as u64), self.geometry_limit())
    }

    /// The bytes of geometry that may still be decoded.
    pub fn geometry_left(&self) -> u64 {
        (self.geometry_limit().most * MIB).saturating_sub(self.geometry.load(Ordering::Relaxed))
    }

    fn geometry_limit(&self) -> Limit {
        let read = self.files.load(Ordering::Relaxed);
        let most = GEOMETRY_ALLOWANCE.saturating_add(read.saturating_mul(MAX_EXPANSION)) / MIB;
        if most < GEOMETRY_MIB.most {
            Limit { most, unit: "MiB of decoded geometry and animation for a file of its size" }
        } else {
            GEOMETRY_MIB
        }
    }
}

fn spend(total: &AtomicU64, bytes: u64, limit_in_mib: Limit) -> Result<()> {
    // Checked alone first, so that the total cannot wrap.
    limit_in_mib.check(bytes.div_ceil(MIB))?;
    limit_in_mib.check((total.fetch_add(bytes, Ordering::Relaxed) + bytes).div_ceil(MIB))
}
