#include <fmt/core.h>

#include "app/console/text_table.hpp"
#include "tests/app/inspect/planted.hpp"
#include "tests/support/browser.hpp"

namespace traxlab::app {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

/// Helpers for the scripts below. `tipAt` points at a fraction of an element's width and height.
constexpr const char* kReaderScript = R"(
  var $ = selector => document.querySelector(selector);
  var $$ = selector => [...document.querySelectorAll(selector)];
  var click = (selector, text) => $$(selector).find(e => e.textContent.includes(text)).click();
  function tipAt(selector, x, y) {
    const box = $(selector).getBoundingClientRect();
    $(selector).dispatchEvent(new MouseEvent('mousemove',
        {clientX: box.left + x * box.width, clientY: box.top + y * box.height}));
    return $('.tip').innerText;
  })";

class Reports : public test::WithPlantedFaults {
 protected:
  test::BrowserPage& open(const std::string& name) {
    page_ = std::make_unique<test::BrowserPage>(folder_ / name);
    page_->evaluate(kReaderScript);
    return *page_;
  }

  void TearDown() override {
    if (!page_) return;
    EXPECT_EQ(page_->evaluate("document.documentElement.scrollWidth <= innerWidth"), "true");
    EXPECT_THAT(page_->text(), testing::Not(testing::ContainsRegex("NaN|undefined|Infinity")));
    EXPECT_THAT(page_->errors(), IsEmpty());
    EXPECT_THAT(page_->requests(), IsEmpty());
  }

 private:
  std::unique_ptr<test::BrowserPage> page_;
};

TEST_F(Reports, ShowTheRunAndAnswerTheReader) {
  const Json run =
      record("divide.cc --set tm.threads=4 --advise --report r.html --pipeline 900-999");
  test::BrowserPage& page = open("r.html");
  const std::string text = page.text();
  for (const std::string& part :
       {with_commas(run["cycles"]), percent(run["issue_rate"]), std::string("fpinv latency;"),
        with_commas(run["advice"][0]["cycles"]), std::string("TM 0, cycles 900 to 999")}) {
    EXPECT_THAT(text, HasSubstr(part));
  }
  EXPECT_EQ(page.evaluate("$$('.chart').map(box => box.chart.data.datasets.length)"), "[8,2,2]");
  EXPECT_EQ(page.evaluate("$('img.picture').naturalWidth"), "128");

  EXPECT_EQ(page.evaluate("$('#hot-lines a').textContent"), "divide.cc:6");
  page.evaluate("click('button', 'the line waited for')");
  EXPECT_EQ(page.evaluate("$('#hot-lines a').textContent"), "divide.cc:5");
  page.evaluate("$('#hot-lines a').click(); $('.chosen').click()");
  EXPECT_THAT(page.evaluate("$('.chosen').textContent"), HasSubstr("3 / x"));
  EXPECT_THAT(page.evaluate("$$('.instruction').map(e => e.textContent)"), HasSubstr("fdiv.s"));

  page.evaluate("click('.box', 'trax_main')");
  EXPECT_EQ(page.evaluate("$$('.box').map(box => box.textContent + box.style.width)"),
            R"(["all100%","_start100%","trax_main100%"])");
  page.evaluate("$('[type=range]').value = 80; $('[type=range]').oninput()");
  EXPECT_THAT(page.evaluate("tipAt('#pipeline-cells', 0.99, 0.9)"),
              StartsWith("Cycle 999, thread 3"));
}

TEST_F(Reports, MapAPixelsCyclesToItsPlace) {
  folder_.write("slow.cc", R"(#include "trax.hpp"
void trax_main() {
  for (int pixel = 0; pixel < 15; ++pixel) {
    for (unsigned start = trax_clock(); pixel == 6 && trax_clock() - start < 50000;) {}
    storef(1, GetFrameBuffer(), 3 * pixel);
  }
})");
  record("slow.cc --width 4 --height 4 --set tm.threads=1 --report r.html");
  test::BrowserPage& page = open("r.html");
  EXPECT_THAT(page.evaluate("tipAt('#heat-map', 0.6, 0.6)"), StartsWith("Pixel 2, 1\n50"));
  EXPECT_THAT(page.evaluate("tipAt('#heat-map', 0.6, 0.6)"), HasSubstr(" k cycles"));
  EXPECT_THAT(page.evaluate("tipAt('#heat-map', 0.9, 0.1)"), HasSubstr("never stored"));
}

TEST_F(Reports, KeepMarkupAsTextAndSurviveAFault) {
  const std::string markup = "</script><img src=x onerror=alert(1)><!--<script>";
  const std::string name = "<blink>&lt;.cc";
  folder_.write(name, fmt::format(R"(#include "trax.hpp"
template <class blink> struct marquee {{ static void run() {{ storei(1, -5); }} }};  // {0}
void trax_main() {{ trax_count("{0}"); marquee<int>::run(); }})",
                                  markup));
  record(name + " --report r.html", 1);
  test::BrowserPage& page = open("r.html");
  EXPECT_THAT(page.evaluate("document.title"), StartsWith(name));
  EXPECT_THAT(page.evaluate("$('.callout.bad').textContent"), HasSubstr(name + ":2"));
  page.evaluate("click('.files button', 'blink')");
  EXPECT_THAT(page.evaluate("$('#listing').textContent"), HasSubstr(markup));
  EXPECT_THAT(page.evaluate("$('#details').textContent"), HasSubstr(markup));
  EXPECT_EQ(page.evaluate("$$('blink, int, [onerror]').length"), "0");
}

TEST_F(Reports, StaySmallForEightyTmsNoiseAndALargeProgram) {
  std::string source = "#include \"trax.hpp\"\nvoid trax_main() {\nif (trax_thread_id() == 0) {\n";
  for (int i = 0; i < 3000; ++i) {
    source += fmt::format("storei(loadi({}), 100);  // {}\n", i % 2000, std::string(300, '<'));
  }
  folder_.write("noise.cc", source + R"(}
  const int words = 3 * GetXRes() * GetYRes(), frame = GetFrameBuffer();
  for (int i = trax_thread_id(); i < words; i += trax_thread_count()) storef(trax_rand(), frame + i);
})");
  record(
      "noise.cc -O1 --config chip-80 --width 512 --height 512 --pipeline 0-9999 --report r.html");
  EXPECT_LT(text_of("r.html").size(), 5'000'000);
  EXPECT_THAT(open("r.html").text(), HasSubstr("80 TMs"));
}

TEST_F(Reports, CompareRuns) {
  output("run banks.cc --profile --json <blink>.json");
  output("run banks.cc --profile --json wide.json --set tm.l1.banks=64 --set tm.l1.broadcast=true");
  output("run hot.cc --json other.json");
  output("compare <blink>.json wide.json other.json --report c.html");
  test::BrowserPage& page = open("c.html");
  EXPECT_EQ(page.evaluate("$('h1').textContent"), "<blink> vs wide vs other");
  EXPECT_THAT(page.text(), HasSubstr("tm.l1.banks\t8\t64\t8"));
  EXPECT_THAT(page.evaluate("$('#profile').textContent"), HasSubstr("banks.cc:6"));
  EXPECT_EQ(page.evaluate("$$('.chart').map(box => box.chart.data.labels.length)"), "[3,3,3]");
}

}  // namespace
}  // namespace traxlab::app
