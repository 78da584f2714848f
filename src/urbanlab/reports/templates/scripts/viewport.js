/** Panning and zooming, by Leaflet, over a canvas that is painted afresh whenever the map comes to rest. */
class Viewport {
  constructor(element, [width, height], paint) {
    Object.assign(this, { element, paint, canvas: make("canvas"), whole: L.latLngBounds([0, 0], [-height, width]) });
    element.style.aspectRatio = width / height;
    this.map = L.map(element, {
      crs: L.CRS.Simple, zoomSnap: 0, minZoom: -30, maxZoom: 3, attributionControl: false, maxBounds: this.whole.pad(1),
    });
    this.showAll();
    this.overlay = L.svgOverlay(this.canvas, this.whole).addTo(this.map);
    this.map.on("moveend", () => this.repaint());
    this.map.on("resize", () => this.map.getZoom() <= this.fitting && this.showAll());
    this.leaveScrollingToThePage();
  }

  /** The wheel zooms only with Ctrl, as a touchpad's pinch does, and the map takes two fingers, not one. */
  leaveScrollingToThePage() {
    const around = this.element.parentElement;
    around.addEventListener("wheel", event => event.ctrlKey || event.metaKey || event.stopPropagation(), { capture: true, passive: true });
    around.addEventListener("pointerdown", ({ pointerType }) => this.map.dragging[pointerType === "touch" ? "disable" : "enable"](), true);
  }

  showAll() {
    this.map.options.minZoom = -30;
    this.map.fitBounds(this.whole, { animate: false });
    this.fitting = this.map.getZoom();
    this.map.setMinZoom(this.fitting - 1);
  }

  /** Bring a point into view, at no less than `scale` pixels per unit. */
  show([x, y], scale) {
    if (scale > this.frame().scale) this.map.setView([-y, x], Math.log2(scale), { animate: false });
    else if (!this.map.getBounds().contains([-y, x])) this.map.panTo([-y, x], { animate: false });
  }

  frame(margin = 0) {
    const box = this.map.getBounds().pad(margin), scale = 2 ** this.map.getZoom();
    return { left: box.getWest(), right: box.getEast(), top: -box.getNorth(), bottom: -box.getSouth(), scale };
  }

  repaint() {
    const frame = this.frame(0.15);
    this.overlay.setBounds(L.latLngBounds([-frame.top, frame.left], [-frame.bottom, frame.right]));
    this.paint(penFor(this.canvas, frame), frame);
  }

  /** Calls `handle` with the point of a mouse event, in the map's units. */
  on(type, handle) {
    this.map.on(type, ({ latlng }) => handle([latlng.lng, -latlng.lat]));
  }

  /** Put a label `gap` pixels from a point, on the side that has room. */
  label(name, [x, y], content, gap = 6) {
    this.unlabel(name);
    const { x: across, y: down } = this.map.latLngToContainerPoint([-y, x]), size = this.map.getSize();
    const direction = down > size.y / 2 ? "top" : "bottom";
    this[name] = L.tooltip([-y, x], { content, direction, permanent: true, className: name, opacity: 1 }).addTo(this.map);
    const half = this[name].getElement().offsetWidth / 2 + 2;
    this[name].options.offset = [clamp(across, half, size.x - half) - across, direction === "top" ? -gap : gap];
    this[name].update();
  }

  unlabel(name) {
    this[name]?.remove();
  }
}
