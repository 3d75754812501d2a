//! Between sRGB bytes and linear colour.

use std::sync::LazyLock;

use glam::Vec3;

static LINEAR_FROM_BYTE: LazyLock<[f32; 256]> = LazyLock::new(|| {
    std::array::from_fn(|byte| {
        let encoded = byte as f32 / 255.0;
        if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
    })
});

pub fn decode(rgb: [u8; 3]) -> Vec3 {
    Vec3::from_array(rgb.map(|byte| LINEAR_FROM_BYTE[usize::from(byte)]))
}

pub fn encode(color: Vec3) -> [u8; 3] {
    color.to_array().map(|linear| {
        let encoded = if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 };
        (encoded * 255.0 + 0.5) as u8
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_survive_a_round_trip() {
        assert!((0..=u8::MAX).all(|byte| encode(decode([byte; 3])) == [byte; 3]));
    }
}
