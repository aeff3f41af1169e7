//! The convex solid for each size of die. The x axis points right, y down, and z towards the viewer.

use std::f32::consts::{PI, TAU};
use std::sync::LazyLock;

use egui::emath::Rot2;
use egui::{Pos2, Rect, Vec2, pos2, vec2};

const GOLDEN_RATIO: f32 = 1.618_034;
const EPSILON: f32 = 1e-3;

#[derive(Clone, Copy)]
pub struct Vec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

impl Vec3 {
    pub const fn new(x: f32, y: f32, z: f32) -> Self {
        Self { x, y, z }
    }

    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    fn cross(self, other: Self) -> Self {
        Self::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    fn subtract(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }

    fn scale(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.y * factor, self.z * factor)
    }

    fn normalise(self) -> Self {
        self.scale(self.dot(self).sqrt().recip())
    }

    /// Rotates by `angles`, in radians about the x, y and z axes in that order.
    pub fn rotate(self, angles: Self) -> Self {
        let Vec2 { x: y, y: z } = Rot2::from_angle(angles.x) * vec2(self.y, self.z);
        let Vec2 { x: z, y: x } = Rot2::from_angle(angles.y) * vec2(z, self.x);
        let Vec2 { x, y } = Rot2::from_angle(angles.z) * vec2(x, y);
        Self::new(x, y, z)
    }

    pub fn project(self) -> Vec2 {
        vec2(self.x, self.y)
    }
}

pub struct Facet {
    pub normal: Vec3,
    pub centre: Vec3,
    /// In clockwise order, as seen from outside.
    pub vertices: Vec<Vec3>,
}

impl Facet {
    fn new(normal: Vec3, mut vertices: Vec<Vec3>) -> Self {
        let add = |sum: Vec3, vertex: &Vec3| Vec3::new(sum.x + vertex.x, sum.y + vertex.y, sum.z + vertex.z);
        let centre = vertices.iter().fold(Vec3::new(0.0, 0.0, 0.0), add).scale(1.0 / vertices.len() as f32);
        let first_axis = vertices[0].subtract(centre);
        let second_axis = normal.cross(first_axis);
        let compute_angle = |vertex: &Vec3| vertex.dot(second_axis).atan2(vertex.dot(first_axis));
        vertices.sort_by(|a, b| compute_angle(&a.subtract(centre)).total_cmp(&compute_angle(&b.subtract(centre))));
        Self { normal, centre, vertices }
    }
}

/// A solid in its resting orientation, in which the first facet shows the number.
pub struct Polyhedron {
    pub facets: Vec<Facet>,
    /// The bounds of the resting solid's projection.
    pub bounds: Rect,
}

/// Returns the facets of the convex hull of `vertices`, which must enclose the origin.
fn compute_hull(vertices: &[Vec3]) -> Vec<Facet> {
    let mut facets: Vec<Facet> = Vec::new();
    for (first_index, a) in vertices.iter().enumerate() {
        for (second_index, b) in vertices[..first_index].iter().enumerate() {
            for c in &vertices[..second_index] {
                let normal = b.subtract(*a).cross(c.subtract(*a)).normalise();
                let normal = normal.scale(normal.dot(*a).signum());
                let compute_height = |vertex: &Vec3| vertex.subtract(*a).dot(normal);
                if vertices.iter().all(|vertex| compute_height(vertex) < EPSILON)
                    && facets.iter().all(|facet| facet.normal.dot(normal) < 1.0 - EPSILON)
                {
                    let coplanar = vertices.iter().filter(|vertex| compute_height(vertex) > -EPSILON);
                    facets.push(Facet::new(normal, coplanar.copied().collect()));
                }
            }
        }
    }
    facets
}

impl Polyhedron {
    /// Builds the hull of `vertices`. The facet with the most vertices faces the viewer with its outermost vertex up,
    /// and is then rolled by `roll` radians and rotated by `tilt`.
    fn new(vertices: &[Vec3], roll: f32, tilt: Vec3) -> Self {
        let mut facets = compute_hull(vertices);
        facets.sort_by_key(|facet| std::cmp::Reverse(facet.vertices.len()));
        let front = &facets[0];
        let offsets = front.vertices.iter().map(|vertex| vertex.subtract(front.centre));
        let up = offsets.max_by(|a, b| a.dot(*a).total_cmp(&b.dot(*b))).unwrap_or(front.normal).normalise();
        let (z_axis, y_axis) = (front.normal, up.scale(-1.0));
        let orient = |vector: Vec3| {
            Vec3::new(vector.dot(y_axis.cross(z_axis)), vector.dot(y_axis), vector.dot(z_axis))
                .rotate(Vec3::new(0.0, 0.0, roll))
                .rotate(tilt)
        };
        for facet in &mut facets {
            (facet.normal, facet.centre) = (orient(facet.normal), orient(facet.centre));
            facet.vertices = facet.vertices.iter().copied().map(orient).collect();
        }
        let points: Vec<Pos2> = vertices.iter().copied().map(orient).map(|vertex| pos2(vertex.x, vertex.y)).collect();
        Self { facets, bounds: Rect::from_points(&points) }
    }

    /// Returns the solid for a die of `sides`. A size with no regular solid is a prism, or a coin if too many or too few.
    pub fn from_sides(sides: u32) -> &'static Self {
        const UPRIGHT: Vec3 = Vec3::new(0.0, 0.0, 0.0);
        // From straight ahead, these solids would show only one facet.
        const TILTED: Vec3 = Vec3::new(-0.24, -0.24, 0.0);
        static D4: LazyLock<Polyhedron> = LazyLock::new(|| {
            let mut vertices = build_symmetric_vertices(&[[1.0, 1.0, 1.0]]);
            vertices.retain(|vertex| vertex.x * vertex.y * vertex.z > 0.0);
            Polyhedron::new(&vertices, 0.0, Vec3::new(0.0, -0.56, 0.0))
        });
        static D6: LazyLock<Polyhedron> =
            LazyLock::new(|| Polyhedron::new(&build_symmetric_vertices(&[[1.0, 1.0, 1.0]]), PI / 4.0, TILTED));
        static D8: LazyLock<Polyhedron> =
            LazyLock::new(|| Polyhedron::new(&build_symmetric_vertices(&[[1.0, 0.0, 0.0]]), 0.0, UPRIGHT));
        static D10: LazyLock<Polyhedron> =
            LazyLock::new(|| Polyhedron::new(&build_trapezohedron(), 0.0, Vec3::new(0.42, 0.0, 0.0)));
        static D12: LazyLock<Polyhedron> = LazyLock::new(|| {
            let seeds = [[1.0, 1.0, 1.0], [0.0, GOLDEN_RATIO.recip(), GOLDEN_RATIO]];
            Polyhedron::new(&build_symmetric_vertices(&seeds), 0.0, UPRIGHT)
        });
        static D20: LazyLock<Polyhedron> =
            LazyLock::new(|| Polyhedron::new(&build_symmetric_vertices(&[[0.0, 1.0, GOLDEN_RATIO]]), 0.0, UPRIGHT));
        static D100: LazyLock<Polyhedron> = LazyLock::new(|| {
            let seeds = [[0.0, 0.0, 2.0 * GOLDEN_RATIO], [1.0, GOLDEN_RATIO, GOLDEN_RATIO + 1.0]];
            Polyhedron::new(&build_symmetric_vertices(&seeds), 0.0, UPRIGHT)
        });
        static PRISMS: LazyLock<[Polyhedron; 3]> =
            LazyLock::new(|| [5, 7, 16].map(|corner_count| Polyhedron::new(&build_prism(corner_count), 0.0, TILTED)));
        match sides {
            4 => &D4,
            // A d3 is a d6 with each number twice.
            3 | 6 => &D6,
            8 => &D8,
            10 => &D10,
            12 => &D12,
            20 => &D20,
            21.. => &D100,
            5 => &PRISMS[0],
            7 => &PRISMS[1],
            _ => &PRISMS[2],
        }
    }
}

/// Returns every distinct cyclic permutation and change of sign of each of `seeds`.
fn build_symmetric_vertices(seeds: &[[f32; 3]]) -> Vec<Vec3> {
    let mut vertices: Vec<Vec3> = Vec::new();
    for seed in seeds {
        for (shift, sign_bits) in (0..3).flat_map(|shift| (0..8).map(move |sign_bits| (shift, sign_bits))) {
            let [x, y, z] =
                [0, 1, 2].map(|axis| seed[(axis + shift) % 3] * if (sign_bits >> axis) & 1 == 0 { 1.0 } else { -1.0 });
            let vertex = Vec3::new(x, y, z);
            if vertices.iter().map(|other| other.subtract(vertex)).all(|offset| offset.dot(offset) > EPSILON) {
                vertices.push(vertex);
            }
        }
    }
    vertices
}

/// Returns `count` points around the unit circle, at heights of `z` and `-z` in turn if `is_zigzag`.
fn build_ring(count: u8, z: f32, is_zigzag: bool) -> impl Iterator<Item = Vec3> {
    (0..count).map(move |index| {
        let Vec2 { x, y } = Vec2::angled(TAU * f32::from(index) / f32::from(count));
        Vec3::new(x, y, if is_zigzag && index % 2 == 1 { -z } else { z })
    })
}

fn build_trapezohedron() -> Vec<Vec3> {
    const APEX_HEIGHT: f32 = 1.1;
    // This height makes the four vertices of each kite coplanar.
    let ring_height = APEX_HEIGHT * (PI / 10.0).tan().powi(2);
    let apexes = [APEX_HEIGHT, -APEX_HEIGHT].map(|z| Vec3::new(0.0, 0.0, z));
    build_ring(10, ring_height, true).chain(apexes).collect()
}

fn build_prism(corner_count: u8) -> Vec<Vec3> {
    build_ring(corner_count, 0.4, false).chain(build_ring(corner_count, -0.4, false)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn standard_dice_have_one_facet_per_side() {
        for sides in [4, 5, 6, 7, 8, 10, 12, 20] {
            // A prism has two end facets as well.
            let expected_count = sides as usize + if sides % 2 == 1 { 2 } else { 0 };
            assert_eq!(Polyhedron::from_sides(sides).facets.len(), expected_count, "d{sides}");
        }
    }

    #[test]
    fn numbered_facet_faces_the_viewer() {
        for sides in (0..=21).chain([100, 1000]) {
            assert!(Polyhedron::from_sides(sides).facets[0].normal.z > 0.8, "d{sides}");
        }
    }
}
