#include "tests/app/sweep/sweep_fixture.hpp"
#include "tests/support/browser.hpp"

namespace traxlab::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

using SweepPage = SweepFixture;

TEST_F(SweepPage, ShowsTheResultsAndSavesAMachineThatRunsTheSame) {
  const std::string markup = "=</script><img src=x>";
  succeed(
      "sweep --size 8 --vary tm.threads=1,4,16 --vary tm.icache.banks=1,3,8",
      {"--title", markup, "--workload", "<b>w</b>=gradient.cc", "--vary", "memory=1GiB," + markup});
  EXPECT_EQ(rows()[1].at("memory"), "'" + markup);
  BrowserPage page(folder_ / "sweep/index.html");
  EXPECT_EQ(page.evaluate("document.querySelector('h1').textContent"), markup);
  EXPECT_EQ(page.evaluate("document.querySelectorAll('img, main b').length"), "0");
  EXPECT_THAT(page.text(), HasSubstr("must be a power of two"));
  EXPECT_EQ(
      page.evaluate("[...document.querySelectorAll('.chart')].map(box => box.chart.width > 99)"),
      "[true,true,true,true,true]");

  // Four threads and eight banks.
  page.evaluate("document.querySelectorAll('.heat td')[5].click()");
  const std::string cycles = rows()[10].at("cycles");
  EXPECT_THAT(page.evaluate("document.querySelector('aside').innerText.replaceAll(',', '')"),
              HasSubstr(cycles));
  folder_.write(
      "saved.yaml",
      page.evaluate("decodeURIComponent(document.querySelector('.save').href.split(',')[1])"));
  EXPECT_THAT(succeed("sweep --size 8 --vary config=saved.yaml gradient.cc"),
              HasSubstr("1 reused"));
  EXPECT_EQ(rows()[0].at("cycles"), cycles);

  page.evaluate(
      R"(for (const selector of ['.tabs button', 'button.tile', '.points th', '.points td']) {
    for (let i = 0; i < Math.min(12, document.querySelectorAll(selector).length); ++i) {
      document.querySelectorAll(selector)[i].click();
    }
  }
  for (let i = 0; i < document.querySelectorAll('select').length; ++i) {
    const menu = document.querySelectorAll('select')[i];
    menu.selectedIndex = menu.length - 1;
    menu.dispatchEvent(new Event('change'));
  })");
  EXPECT_THAT(page.text(), testing::Not(testing::ContainsRegex("NaN|undefined")));
  EXPECT_THAT(page.errors(), IsEmpty());
  EXPECT_THAT(page.requests(), IsEmpty());
}

TEST_F(SweepPage, ShowsASearchWithItsWinnerSelected) {
  succeed("optimize gradient.cc --vary size=4,8 --vary tm.threads=1,2,4 --objective time");
  BrowserPage page(folder_ / "sweep/index.html");
  EXPECT_THAT(page.text(), HasSubstr("Best found for the least time"));
  EXPECT_EQ(page.evaluate("[...document.querySelectorAll('aside select')].map(menu => menu.value)"),
            R"(["4","4"])");
  EXPECT_THAT(page.errors(), IsEmpty());
}

TEST_F(SweepPage, ACopyElsewhereShowsAndLinksTheNativePictures) {
  succeed("sweep gradient.cc --native --vary size=4,6 --report copy.html --out", {"a #1/b"});
  BrowserPage page(folder_ / "copy.html");
  EXPECT_EQ(
      page.evaluate(
          "Promise.all([...document.images].map(i => i.decode().then(() => i.naturalWidth)))"),
      "[4,6]");
  EXPECT_THAT(page.text(), HasSubstr("rays: 36"));
  EXPECT_THAT(page.evaluate("document.images[0].parentNode.href"),
              HasSubstr("/a%20%231/b/points/"));
  EXPECT_THAT(page.errors(), IsEmpty());
}

}  // namespace
}  // namespace traxlab::test
