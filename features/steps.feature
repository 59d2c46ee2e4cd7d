Feature: A spec gives a feature its steps
  Background:
    Given the spec "counter.spec"

  Scenario Outline: Phrases stand beside a suite's own steps
    Given the counter counts in steps of <step>
    When I ask for more
    And I do More Sign("Cy") More
    Then total.text is "<total>"
    And name.value is not "Ann"
    And int(total.text) > 2

    Examples:
      | step | total |
      | 1    | 3     |
      | 5    | 15    |

  Scenario: Tables and doc strings
    When I do Sign:
      | text |
      | 12   |
    And I do:
      """
      More
      More
      """
    Then I check:
      | name.value      | 12   |
      | int(total.text) | 2    |
      | more.enabled    | true |
    And [total.text, step.text] is:
      | 2 |
      | 1 |

  Scenario: Generated strings branch off, and the scenario goes on from where it stood
    When I sign as Bo
    And I run 2 guided strings of 5 events
    And I run all-widgets strings
    And I replay "twice.events"
    Then total.text is "2"
    And name.value is "Bo"
