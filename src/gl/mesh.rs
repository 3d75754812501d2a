//! Vertex data and instanced draws. Attribute locations agree with `shaders/lib/vertex.glsl`.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4};
use glow::HasContext as _;

use super::{Gl, GlError};

/// The location of the first per-instance attribute.
const INSTANCE_LOCATION: u32 = 5;
/// The location of the identifier, which comes from the instance unless each vertex has its own.
const ID_LOCATION: u32 = 8;

/// One stream per attribute, so that a depth pass reads positions alone. Absent ones are empty.
pub struct Vertices<'a> {
    /// Location 0.
    pub positions: &'a [Vec3],
    /// Location 1.
    pub normals: &'a [Vec3],
    /// Locations 2 and 3.
    pub uvs: [&'a [Vec2]; 2],
    /// Location 4.
    pub colors: &'a [Vec4],
    /// Location 8, for a mesh that merges several instances.
    pub ids: &'a [[u32; 2]],
}

/// What the vertex shader knows of an instance.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct InstanceRecord {
    /// The three rows of `world_from_model`.
    pub rows: [[f32; 4]; 3],
    /// Its identifier in the scene, and 0.
    pub id: [u32; 2],
}

struct Buffer {
    gl: Gl,
    name: glow::Buffer,
}

impl Buffer {
    fn new(gl: &Gl) -> Result<Self, GlError> {
        // SAFETY: see the module's docs.
        Ok(Self { gl: gl.clone(), name: unsafe { gl.api().create_buffer() }.map_err(GlError::Driver)? })
    }

    /// Replaces the contents, and leaves the buffer bound to `target`.
    fn fill(&self, target: u32, bytes: &[u8], usage: u32) {
        // SAFETY: see the module's docs.
        unsafe {
            self.gl.api().bind_buffer(target, Some(self.name));
            self.gl.api().buffer_data_u8_slice(target, bytes, usage);
        }
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // SAFETY: see the module's docs.
        unsafe { self.gl.api().delete_buffer(self.name) }
    }
}

/// The instances of one pass, in the order of drawing.
pub struct InstanceBuffer {
    buffer: Buffer,
    length: usize,
}

impl InstanceBuffer {
    /// Uploads `records`.
    pub fn new(gl: &Gl, records: &[InstanceRecord]) -> Result<Self, GlError> {
        let buffer = Buffer::new(gl)?;
        buffer.fill(glow::ARRAY_BUFFER, bytemuck::cast_slice(records), glow::STREAM_DRAW);
        Ok(Self { buffer, length: records.len() })
    }
}

/// Indexed triangles on the GPU.
pub struct Mesh {
    gl: Gl,
    vertex_array: glow::VertexArray,
    buffers: Vec<Buffer>,
    triangle_count: usize,
    has_ids: bool,
}

impl Mesh {
    /// Uploads a mesh. Every index must be in range of every stream that is present.
    pub fn new(gl: &Gl, vertices: &Vertices<'_>, triangles: &[[u32; 3]]) -> Result<Self, GlError> {
        let streams: [(&[u8], i32); INSTANCE_LOCATION as usize] = [
            (bytemuck::cast_slice(vertices.positions), 3),
            (bytemuck::cast_slice(vertices.normals), 3),
            (bytemuck::cast_slice(vertices.uvs[0]), 2),
            (bytemuck::cast_slice(vertices.uvs[1]), 2),
            (bytemuck::cast_slice(vertices.colors), 4),
        ];
        let highest_index = triangles.as_flattened().iter().max().map_or(0, |&index| index as usize);
        assert!(
            streams
                .iter()
                .all(|&(bytes, width)| bytes.is_empty() || highest_index < bytes.len() / (4 * width as usize))
        );
        assert!(vertices.ids.is_empty() || highest_index < vertices.ids.len());
        let (api, has_ids) = (gl.api(), !vertices.ids.is_empty());
        // SAFETY: see the module's docs. The indices are checked above.
        unsafe {
            let vertex_array = api.create_vertex_array().map_err(GlError::Driver)?;
            let mut mesh =
                Self { gl: gl.clone(), vertex_array, buffers: Vec::new(), triangle_count: triangles.len(), has_ids };
            api.bind_vertex_array(Some(vertex_array));
            for (location, (bytes, width)) in (0..).zip(streams).filter(|(_, (bytes, _))| !bytes.is_empty()) {
                mesh.attach(glow::ARRAY_BUFFER, bytes)?;
                api.enable_vertex_attrib_array(location);
                api.vertex_attrib_pointer_f32(location, width, glow::FLOAT, false, 0, 0);
            }
            mesh.attach(glow::ELEMENT_ARRAY_BUFFER, bytemuck::cast_slice(triangles))?;
            for location in INSTANCE_LOCATION..=ID_LOCATION {
                api.enable_vertex_attrib_array(location);
                api.vertex_attrib_divisor(location, u32::from(location != ID_LOCATION || !has_ids));
            }
            if has_ids {
                mesh.attach(glow::ARRAY_BUFFER, bytemuck::cast_slice(vertices.ids))?;
                api.vertex_attrib_pointer_i32(ID_LOCATION, 2, glow::UNSIGNED_INT, 0, 0);
            }
            gl.check().map(|()| mesh)
        }
    }

    fn attach(&mut self, target: u32, bytes: &[u8]) -> Result<(), GlError> {
        let buffer = Buffer::new(&self.gl)?;
        buffer.fill(target, bytes, glow::STATIC_DRAW);
        self.buffers.push(buffer);
        Ok(())
    }

    /// Draws a run of its triangles once for each of a run of instances.
    pub fn draw(&self, triangles: Range<usize>, buffer: &InstanceBuffer, instances: Range<usize>) {
        assert!(triangles.end <= self.triangle_count && instances.end <= buffer.length);
        let api = self.gl.api();
        let stride = size_of::<InstanceRecord>() as i32;
        let offset = |field: u32| instances.start as i32 * stride + field as i32 * 16;
        // SAFETY: see the module's docs. Both ranges are checked above.
        unsafe {
            api.bind_vertex_array(Some(self.vertex_array));
            // OpenGL 3.3 has no base instance, so the pointers move instead.
            api.bind_buffer(glow::ARRAY_BUFFER, Some(buffer.buffer.name));
            for row in 0..3 {
                api.vertex_attrib_pointer_f32(INSTANCE_LOCATION + row, 4, glow::FLOAT, false, stride, offset(row));
            }
            if !self.has_ids {
                api.vertex_attrib_pointer_i32(ID_LOCATION, 2, glow::UNSIGNED_INT, stride, offset(3));
            }
            let (first_byte, index_count) = (triangles.start as i32 * 12, triangles.len() as i32 * 3);
            api.draw_elements_instanced(
                glow::TRIANGLES,
                index_count,
                glow::UNSIGNED_INT,
                first_byte,
                instances.len() as i32,
            );
        }
    }
}

impl Drop for Mesh {
    fn drop(&mut self) {
        // SAFETY: see the module's docs.
        unsafe { self.gl.api().delete_vertex_array(self.vertex_array) }
    }
}
