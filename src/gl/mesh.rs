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

/// A part of a mesh. Each attribute has a buffer of its own, so that a depth pass reads positions alone.
#[derive(Clone, Copy)]
pub enum Stream<'a> {
    /// Location 0.
    Positions(&'a [Vec3]),
    /// Location 1.
    Normals(&'a [Vec3]),
    /// Location 2.
    FirstUvs(&'a [Vec2]),
    /// Location 3.
    SecondUvs(&'a [Vec2]),
    /// Location 4.
    Colors(&'a [Vec4]),
    /// Location 8, for a mesh that merges several instances.
    Ids(&'a [[u32; 2]]),
    /// The indices.
    Triangles(&'a [[u32; 3]]),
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
    highest_index: usize,
    /// The length of the shortest attribute.
    vertex_count: usize,
    has_ids: bool,
}

impl Mesh {
    /// A mesh with no streams yet.
    pub fn new(gl: &Gl) -> Result<Self, GlError> {
        let api = gl.api();
        // SAFETY: see the module's docs.
        unsafe {
            let vertex_array = api.create_vertex_array().map_err(GlError::Driver)?;
            api.bind_vertex_array(Some(vertex_array));
            for location in INSTANCE_LOCATION..=ID_LOCATION {
                api.enable_vertex_attrib_array(location);
                api.vertex_attrib_divisor(location, 1);
            }
            Ok(Self {
                gl: gl.clone(),
                vertex_array,
                buffers: Vec::new(),
                triangle_count: 0,
                highest_index: 0,
                vertex_count: usize::MAX,
                has_ids: false,
            })
        }
    }

    /// Uploads `stream`. An attribute that is empty stays absent.
    pub fn add(&mut self, stream: Stream<'_>) -> Result<(), GlError> {
        match stream {
            Stream::Positions(values) => self.add_attribute(0, values),
            Stream::Normals(values) => self.add_attribute(1, values),
            Stream::FirstUvs(values) => self.add_attribute(2, values),
            Stream::SecondUvs(values) => self.add_attribute(3, values),
            Stream::Colors(values) => self.add_attribute(4, values),
            Stream::Ids(values) => self.add_attribute(ID_LOCATION, values),
            Stream::Triangles(triangles) => {
                self.triangle_count = 0;
                self.attach(glow::ELEMENT_ARRAY_BUFFER, bytemuck::cast_slice(triangles))?;
                self.highest_index = triangles.as_flattened().iter().copied().max().unwrap_or(0) as usize;
                self.triangle_count = triangles.len();
                Ok(())
            }
        }
    }

    /// Every component of `T` has four bytes.
    fn add_attribute<T: Pod>(&mut self, location: u32, values: &[T]) -> Result<(), GlError> {
        if values.is_empty() {
            return Ok(());
        }
        self.attach(glow::ARRAY_BUFFER, bytemuck::cast_slice(values))?;
        self.vertex_count = self.vertex_count.min(values.len());
        self.has_ids |= location == ID_LOCATION;
        let (api, width) = (self.gl.api(), size_of::<T>() as i32 / 4);
        // SAFETY: see the module's docs.
        unsafe {
            api.enable_vertex_attrib_array(location);
            api.vertex_attrib_divisor(location, 0);
            match location {
                ID_LOCATION => api.vertex_attrib_pointer_i32(location, width, glow::UNSIGNED_INT, 0, 0),
                _ => api.vertex_attrib_pointer_f32(location, width, glow::FLOAT, false, 0, 0),
            }
        }
        Ok(())
    }

    /// Leaves the mesh and a new buffer of `bytes` bound.
    fn attach(&mut self, target: u32, bytes: &[u8]) -> Result<(), GlError> {
        // SAFETY: see the module's docs.
        unsafe { self.gl.api().bind_vertex_array(Some(self.vertex_array)) }
        let buffer = Buffer::new(&self.gl)?;
        buffer.fill(target, bytes, glow::STATIC_DRAW);
        self.gl.check().map(|()| self.buffers.push(buffer))
    }

    /// Draws a run of its triangles once for each of a run of instances.
    pub fn draw(&self, triangles: Range<usize>, buffer: &InstanceBuffer, instances: Range<usize>) {
        assert!(triangles.end <= self.triangle_count && instances.end <= buffer.length);
        assert!(self.highest_index < self.vertex_count);
        let api = self.gl.api();
        let stride = size_of::<InstanceRecord>() as i32;
        let offset = |field: u32| instances.start as i32 * stride + field as i32 * 16;
        // SAFETY: see the module's docs. Both ranges and the indices are checked above.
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
