package main

import (
	"fmt"
	"html/template"
	"image/color"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/lncast/lncast/models/study"
)

const chartWidth, chartHeight = 340, 250 // in points

// colour is written as CSS wants it.
type colour uint32

func (c colour) String() string { return fmt.Sprintf("#%06x", uint32(c)) }

func (c colour) RGBA() (r, g, b, a uint32) {
	return color.RGBA{uint8(c >> 16), uint8(c >> 8), uint8(c), 0xff}.RGBA()
}

// lineColour gives the baseline grey, and the others colours that colour-blind readers can tell apart.
func lineColour(place int, line study.Line) colour {
	palette := []colour{0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x332288, 0x882255}
	if line.Baseline {
		return 0x6b777c
	}
	return palette[place%len(palette)]
}

// newPlot returns an empty grid with the given labels on its axes.
func newPlot(x, y string) *plot.Plot {
	p := plot.New()
	p.X.Label.Text, p.Y.Label.Text = x, y
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font.Variant, axis.Tick.Label.Font.Variant = "Sans", "Sans"
		axis.Label.TextStyle.Font.Size, axis.Tick.Label.Font.Size = 10, 9
	}
	grid := plotter.NewGrid()
	grid.Horizontal.Color, grid.Vertical.Color = colour(0xe4e8ea), colour(0xe4e8ea)
	p.Add(grid)
	return p
}

// drawChart returns an svg element. The page draws the title and the legend, where they cover no line.
func drawChart(chart study.Chart) (template.HTML, error) {
	p := newPlot(chart.X, chart.Y)
	for place, line := range chart.Lines {
		if err := addLine(p, chart, place, line); err != nil {
			return "", fmt.Errorf("%s: %w", chart.Title, err)
		}
	}
	if chart.Unit {
		p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = 0, 1, 0, 1
	}
	if chart.Ticks != nil {
		var ticks plot.ConstantTicks
		for place, label := range chart.Ticks {
			if place%(len(chart.Ticks)/10+1) != 0 {
				label = ""
			}
			ticks = append(ticks, plot.Tick{Value: float64(place), Label: label})
		}
		p.X.Tick.Marker, p.X.Min, p.X.Max = ticks, -0.3, float64(len(ticks))-0.7
	}

	canvas := vgsvg.New(chartWidth, chartHeight)
	p.Draw(draw.Crop(draw.New(canvas), 0, -4, 0, -4))
	var svg strings.Builder
	if _, err := canvas.WriteTo(&svg); err != nil {
		return "", err
	}
	return template.HTML(svg.String()[strings.Index(svg.String(), "<svg"):]), nil // vgsvg escapes all text
}

func addLine(p *plot.Plot, chart study.Chart, place int, line study.Line) error {
	var data struct {
		plotter.XYs
		plotter.YErrors
	}
	hasMargins := false
	for _, point := range line.Points {
		if chart.Ticks != nil && !line.Baseline { // so that the bars do not hide each other
			point.X += 0.03 * (float64(place) - float64(len(chart.Lines)-1)/2)
		}
		low, high := point.Y.Bounds()
		data.XYs = append(data.XYs, plotter.XY{X: point.X, Y: point.Y.Mean})
		data.YErrors = append(data.YErrors, struct{ Low, High float64 }{point.Y.Mean - low, high - point.Y.Mean})
		hasMargins = hasMargins || point.Y.Margin != nil
	}
	stroke, dots, err := plotter.NewLinePoints(data)
	if err != nil {
		return err
	}
	ink := lineColour(place, line)
	stroke.Color, stroke.Width, dots.Color, dots.Shape = ink, 1.3, ink, draw.CircleGlyph{}
	if p.Add(stroke); line.Baseline {
		stroke.Dashes = []vg.Length{4, 3}
	} else if chart.Ticks != nil || len(line.Points) == 1 {
		p.Add(dots)
	}
	if !hasMargins {
		return nil
	}
	bars, err := plotter.NewYErrorBars(data)
	if err != nil {
		return err
	}
	bars.Color, bars.Width = ink, 0.6
	p.Add(bars)
	return nil
}
