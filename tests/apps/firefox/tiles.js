// Fifty draws a frame, one for each tile.
"use strict";

const gl = document.querySelector("canvas").getContext("webgl2");
const program = gl.createProgram();
for (const [stage, source] of [
  [gl.VERTEX_SHADER, `attribute vec2 corner; uniform vec2 tile;
    void main() { gl_Position = vec4((tile + corner) / vec2(5.0, 2.5) - 1.0, 0.0, 1.0); }`],
  [gl.FRAGMENT_SHADER, `uniform mediump vec4 tint; void main() { gl_FragColor = tint; }`],
]) {
  const shader = gl.createShader(stage);
  gl.shaderSource(shader, source);
  gl.compileShader(shader);
  gl.attachShader(program, shader);
}
gl.linkProgram(program);
gl.useProgram(program);
gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([0, 0, 0.9, 0, 0, 0.9]), gl.STATIC_DRAW);
gl.enableVertexAttribArray(0);
gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
const tile = gl.getUniformLocation(program, "tile");
const tint = gl.getUniformLocation(program, "tint");

requestAnimationFrame(function draw(ms) {
  gl.clearColor(0, 0, 0.2, 1);
  gl.clear(gl.COLOR_BUFFER_BIT);
  for (let i = 0; i < 50; i++) {
    gl.uniform2f(tile, i % 10, Math.floor(i / 10));
    gl.uniform4f(tint, i / 50, (ms / 1000) % 1, 0.5, 1);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }
  requestAnimationFrame(draw);
});
