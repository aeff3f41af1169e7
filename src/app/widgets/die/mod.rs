//! A die, drawn as a shaded solid that tumbles when it is rolled.

mod polyhedron;

use std::f32::consts::{PI, TAU};

use egui::emath::{Rot2, easing};
use egui::epaint::TextShape;
use egui::{Color32, Id, Painter, Pos2, Response, Shape, Stroke, Ui, Vec2, vec2};

use self::polyhedron::{Polyhedron, Vec3};
use super::{Animation, Canvas};
use crate::app::theme::{self, Palette};

/// The duration of a tumble, in seconds.
pub const TUMBLE_DURATION: f32 = 0.6;
/// The unit vector towards the light, which is above and to the left of the viewer.
const LIGHT_DIRECTION: Vec3 = Vec3::new(-0.35, -0.5, 0.79);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DieEmphasis {
    /// The colour of a neutral chip.
    Low,
    /// A tint of the accent colour.
    Medium,
    /// The accent colour.
    High,
}

#[derive(Clone, Copy)]
#[must_use]
pub struct Die {
    sides: u32,
    face: Option<u32>,
    size: f32,
    emphasis: DieEmphasis,
    is_dropped: bool,
    tumble: Option<Animation>,
}

impl Die {
    /// Creates a die of 28 points and medium emphasis. It is blank if `face` is `None`.
    pub fn new(sides: u32, face: Option<u32>) -> Self {
        Self { sides, face, size: 28.0, emphasis: DieEmphasis::Medium, is_dropped: false, tumble: None }
    }

    pub fn with_size(self, size: f32) -> Self {
        Self { size, ..self }
    }

    pub fn with_emphasis(self, emphasis: DieEmphasis) -> Self {
        Self { emphasis, ..self }
    }

    /// A dropped die does not count towards the total. It is faded and struck through once it has landed.
    pub fn with_dropped(self, is_dropped: bool) -> Self {
        Self { is_dropped, ..self }
    }

    /// Makes the die tumble for [`TUMBLE_DURATION`] whenever `animation` starts.
    pub fn with_tumble(self, animation: Animation) -> Self {
        Self { tumble: Some(animation), ..self }
    }

    /// Shows the die as a graphic that a screen reader skips. The caller announces the whole roll, once.
    pub fn show(self, ui: &mut Ui) -> Response {
        let canvas = Canvas::new_graphic(ui, Vec2::splat(self.size), "", false);
        self.draw(&canvas, self.size / 2.0, self.size / 2.0);
        canvas.response
    }

    /// Draws the die centred on `x` and `y` of `canvas`.
    pub fn draw(self, canvas: &Canvas, x: f32, y: f32) {
        let (painter, position) = (&canvas.painter, canvas.to_screen(x, y));
        if !painter.clip_rect().expand(self.size).contains(position) {
            return;
        }
        let progress = self.tumble.map_or(1.0, |tumble| tumble.get_progress(painter.ctx(), TUMBLE_DURATION));
        let angles = compute_tumble_angles(Id::unique((self.face, position.x as i32, position.y as i32)), progress);
        let bounce_height = self.size * 0.3 * (progress * 2.5 * PI).sin().abs() * (1.0 - progress).powi(2);
        let solid = Polyhedron::from_sides(self.sides);
        // A cube fills its bounds, so it looks larger than the other solids at the same size.
        let fill_fraction = if matches!(self.sides, 3 | 6) { 0.88 } else { 0.98 };
        let scale = self.size * fill_fraction / solid.bounds.size().max_elem();
        let origin = position - solid.bounds.center().to_vec2() * scale - vec2(0.0, bounce_height);
        let project = |vertex: Vec3| origin + vertex.rotate(angles).project() * scale;

        let is_struck = self.is_dropped && progress >= 1.0;
        let [fill, edge, text_colour] = self.select_colours(canvas.colours, is_struck);
        let mut outline = Vec::new();
        for (index, facet) in solid.facets.iter().enumerate() {
            let normal = facet.normal.rotate(angles);
            if normal.z > 0.02 {
                let points: Vec<Pos2> = facet.vertices.iter().copied().map(project).collect();
                let contrast = if self.face.is_none() || is_struck { 0.4 } else { 1.0 };
                let shade = compute_shade(fill, edge, normal, index == 0, contrast);
                // The stroke covers the antialiased seam between facets.
                outline.push(Shape::closed_line(points.clone(), Stroke::new(0.7, shade.lerp_to_gamma(edge, 0.3))));
                painter.add(Shape::convex_polygon(points, shade, Stroke::NONE));
            }
        }
        painter.extend(outline);
        let vertices = solid.facets.iter().flat_map(|facet| &facet.vertices).copied();
        painter.add(Shape::closed_line(compute_silhouette(vertices.map(project).collect()), Stroke::new(1.0, edge)));

        let opacity = egui::remap_clamp(progress, 0.5..=0.8, 0.0..=1.0);
        self.draw_number(painter, project(solid.facets[0].centre), angles.z, text_colour.gamma_multiply(opacity));
        if is_struck {
            let offset = vec2(0.46, -0.46) * self.size;
            painter.line_segment([position - offset, position + offset], Stroke::new(1.2, text_colour));
        }
    }

    /// Returns the colours of the fill, the edges and the number.
    fn select_colours(self, colours: &Palette, is_struck: bool) -> [Color32; 3] {
        match self.emphasis {
            _ if is_struck => [colours.card, colours.border, colours.muted_text],
            DieEmphasis::Low => [colours.track, colours.border, colours.text],
            DieEmphasis::Medium => {
                [colours.soft_accent, colours.soft_accent.lerp_to_gamma(colours.accent, 0.65), colours.text]
            }
            DieEmphasis::High => [colours.accent, colours.accent.lerp_to_gamma(Color32::BLACK, 0.3), colours.on_accent],
        }
    }

    fn draw_number(self, painter: &Painter, centre: Pos2, angle: f32, colour: Color32) {
        let Some(face) = self.face else { return };
        let size_fraction = match face {
            100.. => 0.34,
            10.. => 0.41,
            _ if self.sides == 4 => 0.42,
            _ => 0.47,
        };
        let font = theme::bold_font((self.size * size_fraction).round());
        let galley = painter.layout_no_wrap(face.to_string(), font, Color32::PLACEHOLDER);
        let top_left = centre - Rot2::from_angle(angle) * galley.mesh_bounds.center().to_vec2();
        painter.add(TextShape::new(top_left, galley, colour).with_angle(angle));
    }
}

/// Returns the rotation from the resting orientation, which decays to zero. `seed` varies the direction of the spin.
fn compute_tumble_angles(seed: Id, progress: f32) -> Vec3 {
    let remaining = 1.0 - easing::quadratic_out(progress);
    let [x, y, z, ..] = seed.value().to_be_bytes().map(|byte| f32::from(byte) / 127.5 - 1.0);
    let compute_angle = |random: f32, turns: f32| (random + turns.copysign(random)) * TAU * remaining * 0.6;
    Vec3::new(compute_angle(x, 0.9), compute_angle(y, 0.7), z * PI * remaining)
}

/// Returns `fill` as lit on a facet with `normal`. The numbered facet is not darkened, so that its number is legible.
fn compute_shade(fill: Color32, edge: Color32, normal: Vec3, is_numbered: bool, contrast: f32) -> Color32 {
    if is_numbered {
        return fill.lerp_to_gamma(Color32::WHITE, 0.1);
    }
    // A shadow that tends to a darker `edge` keeps the die's hue, where black would make it grey.
    let shadow = 0.08 + 0.42 * (1.0 - normal.dot(LIGHT_DIRECTION)).min(1.3);
    fill.lerp_to_gamma(edge.lerp_to_gamma(Color32::BLACK, 0.25), shadow * contrast)
}

/// Returns the convex hull of `points`, by Andrew's monotone chain algorithm.
fn compute_silhouette(mut points: Vec<Pos2>) -> Vec<Pos2> {
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut hull = Vec::new();
    for _ in 0..2 {
        let mut chain: Vec<Pos2> = Vec::new();
        for point in &points {
            while let [.., a, b] = chain[..]
                && (b - a).rot90().dot(*point - a) >= 0.0
            {
                chain.pop();
            }
            chain.push(*point);
        }
        chain.pop();
        hull.extend(chain);
        points.reverse();
    }
    hull.dedup_by(|a, b| a.distance(*b) < 0.5);
    hull
}
